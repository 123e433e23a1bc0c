// What wasm-bindgen makes of bindings/wasm. The build points this name at one game's glue.
declare module "trilude-wasm" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export class Module {
    ask(request: string, news: (json: string) => void): string;
  }
}
