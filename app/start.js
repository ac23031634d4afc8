// Starts the app. It stands in the page itself, so that the bundle is asked for before anything else.

/** @type {(path: string) => Promise<{default: (options: {module_or_path: WebAssembly.Module}) => Promise<unknown>}>} */
const load = (path) => import(path);
const compiled = WebAssembly.compileStreaming(fetch("/app.wasm"));
const glue = await load("/app.js");
await glue.default({ module_or_path: await compiled });
export {};
