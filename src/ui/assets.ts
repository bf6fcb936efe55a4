// The page's own files. The page fetches the engine and hands it over, so the worker needs no network call.

/** Compiles from bytes, since streaming needs a content type that not every file server sends. */
export async function compile(name: keyof typeof FILES): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(FILES[name], import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${FILES[name]}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

let engine: Promise<WebAssembly.Module> | undefined;

export function compileEngine(): Promise<WebAssembly.Module> {
  return (engine ??= compile("engine.wasm"));
}

/** Resolves once the worker is ready for requests. */
export async function startWorker(): Promise<Worker> {
  const worker = new Worker(new URL(FILES["worker.js"], import.meta.url));
  const ready = new Promise((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = (event) => reject(new Error(event.message || `${FILES["worker.js"]} did not load`));
  });
  await Promise.all([ready, compileEngine().then((module) => worker.postMessage(module))]);
  return worker;
}
