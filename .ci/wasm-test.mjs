// Runs a Rust test binary for wasm32-unknown-unknown. It can print nothing, and a failed test traps.
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const imports = {};
for (const { module: source, name } of WebAssembly.Module.imports(module)) {
  imports[source] ??= {};
  imports[source][name] = () => {
    throw new Error(`the tests called ${name}, which only a page provides`);
  };
}
process.exitCode = new WebAssembly.Instance(module, imports).exports.main(0, 0);
