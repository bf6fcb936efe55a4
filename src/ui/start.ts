// Starts the page's wasm, or says why it could not.

import init from "unknot:wasm";
import { compile, compileEngine } from "./assets";

document.querySelector(".start-late")?.remove();
try {
  if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly switched off");
  // The page reports a failure of the engine itself, beside the user's text.
  compileEngine().catch(() => undefined);
  await init({ module_or_path: await compile("page.wasm") });
  document.getElementById("start")?.remove();
} catch (error) {
  const reason = error instanceof Error ? error.message : String(error);
  document.getElementById("start")?.setAttribute("role", "alert");
  document.getElementById("start-message")?.replaceChildren(`Unknot could not start: ${reason}. Reload to try again.`);
}
