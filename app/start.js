// Starts the app. It stands in the page itself, so that the bundle is asked for before anything else.

/** @type {(path: string) => Promise<{default: (options: {module_or_path: WebAssembly.Module}) => Promise<unknown>}>} */
const load = (path) => import(path);
try {
  const [compiled, glue] = await Promise.all([WebAssembly.compileStreaming(fetch("/app.wasm")), load("/app.js")]);
  await glue.default({ module_or_path: compiled });
} catch (error) {
  // A window is then opened again at once.
  Reflect.get(window, "ipc")?.postMessage(JSON.stringify({ crashed: `its page did not load: ${error}` }));
  throw error;
}
export {};
