// What scripts/bundle.js supplies.

/** The hashed name of each file of this deployment. */
declare const FILES: Record<"page.wasm" | "engine.wasm" | "worker.js", string>;

/** The glue that wasm-bindgen writes for the page or the worker. Either call runs its `main`. */
declare module "unknot:wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function initSync(options: { module: WebAssembly.Module }): unknown;
}
