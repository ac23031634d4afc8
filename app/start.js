// Starts the app. It stands in the page itself, so that the bundle is asked for before anything else.

/**
 * WebKitGTK takes 5 ms to look a family up, again for each size, weight and language, and even if it is missing.
 * This has the usual ones found while another thread compiles.
 */
function findFonts() {
  const { body, documentElement: root } = document;
  root.lang = navigator.language.startsWith("zh") ? "zh-Hans" : "en";
  body.innerHTML = "<span>Which of these</span>";
  const width = () => body.firstElementChild?.getBoundingClientRect().width;
  const [families, withAll] = [getComputedStyle(root).getPropertyValue("--sans"), width()];
  root.style.setProperty("--sans", families.slice(families.indexOf(",") + 1));
  if (width() !== withAll) root.style.removeProperty("--sans");
  body.innerHTML =
    "<p class=byline><span>a</span></p><div class=headline><h1>a</h1></div><p class=button>a<kbd>1</kbd></p>";
  width();
  body.replaceChildren();
}

/** @type {(path: string) => Promise<{default: (options: {module_or_path: WebAssembly.Module}) => Promise<unknown>}>} */
const load = (path) => import(path);
const compiled = WebAssembly.compileStreaming(fetch("/app.wasm"));
const glue = await load("/app.js");
findFonts();
await glue.default({ module_or_path: await compiled });
export {};
