// A worker: it is sent the compiled module, and then answers one request at a time.

import { Module, initSync } from "trilude-wasm";
import type { Reply } from "./pool";

let engine: Module;

function reply(message: Reply): void {
  postMessage(message);
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") {
    initSync({ module: data });
    engine = new Module();
    return;
  }
  try {
    reply({ answer: engine.ask(data, (news) => reply({ news })) });
  } catch (error) {
    // After a trap the module cannot be used again, so the pool must hear of it as a failure.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) throw error;
    reply({ refusal: (error as Error).message });
  }
});
