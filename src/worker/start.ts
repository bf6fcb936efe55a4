// The first message is the compiled engine. Its `main` takes over every later one.

import { initSync } from "unknot:wasm";

onmessage = (event: MessageEvent<WebAssembly.Module>): void => {
  initSync({ module: event.data });
  postMessage("ready");
};
