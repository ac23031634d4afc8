// How the page's own scripts are run, and their faults reported.
/* global toShell */
/* exported prepareScripts, superviseScripts */

/**
 * Adjusts inline scripts as the parser adds them, which is before they run.
 *
 * WebKit hides the errors of an opaque origin's inline code, and not those of a `data:` script. So there, each
 * script becomes one, and each inline handler reports for itself.
 * @param {Start} start
 */
function prepareScripts({ asFunction, scriptLines }) {
  const LONG_SCRIPT = 200_000;
  const hidesErrors = navigator.vendor.startsWith("Apple");
  /** @type {Map<HTMLScriptElement, number>} Each script's line in the agent's HTML. */
  const lines = new Map();

  /** @param {HTMLScriptElement} script */
  function load(script) {
    if (!lines.has(script)) lines.set(script, script.src ? 0 : (scriptLines[lines.size] ?? 1));
    const line = lines.get(script);
    if (!line || !/^(text\/javascript)?$/i.test(script.type)) return;
    // Each new piece of text means encoding all of it again, so a long script, most likely a library, stays inline.
    if (script.text.length > LONG_SCRIPT) return script.removeAttribute("src");
    const code = asFunction ? `(function () {${script.text}\n})()` : script.text;
    script.src = `data:text/javascript;charset=utf-8,${encodeURIComponent("\n".repeat(line - 1) + code)}`;
    // A function's body expects all the markup to be there.
    script.defer = asFunction;
    script.removeAttribute("async");
  }

  /** A file beside the page is of another origin, whose errors an engine hides. @param {HTMLScriptElement} script */
  function showErrorsOf(script) {
    if (script.src.startsWith(location.origin)) script.crossOrigin = "anonymous";
  }

  /** @param {Element} element */
  function guardHandlers(element) {
    const report = "window.dispatchEvent(new ErrorEvent('error', { message: String(error) }))";
    for (const attribute of element.attributes) {
      if (!attribute.name.startsWith("on") || !(attribute.name in element) || attribute.value.includes(report))
        continue;
      try {
        new Function(attribute.value);
      } catch (error) {
        dispatchEvent(new ErrorEvent("error", { message: `${error}, in ${attribute.name}="${attribute.value}"` }));
      }
      attribute.value = `try { ${attribute.value}\n} catch (error) { ${report} }`;
    }
  }

  const observer = new MutationObserver((changes) => {
    // A page's own content policy may forbid both `data:` scripts and `Function`.
    if (document.querySelector("meta[http-equiv='content-security-policy' i]")) return observer.disconnect();
    const added = changes.flatMap((change) => [...change.addedNodes]);
    for (const node of added) if (node instanceof HTMLScriptElement) showErrorsOf(node);
    if (document.readyState === "loading" && (hidesErrors || asFunction)) {
      // A long script's text arrives in pieces.
      const touched = [...added, ...changes.map((change) => change.target)];
      const owners = new Set(touched.map((node) => (node instanceof Text ? node.parentNode : node)));
      for (const script of owners) if (script instanceof HTMLScriptElement) load(script);
    }
    for (const node of hidesErrors ? added : []) {
      if (!(node instanceof Element)) continue;
      // The parser adds elements one by one, and `innerHTML` a whole tree at once.
      guardHandlers(node);
      if (document.readyState !== "loading") node.querySelectorAll("*").forEach(guardHandlers);
    }
  });
  observer.observe(document, { childList: true, subtree: true, characterData: true });
  if (!hidesErrors) document.addEventListener("readystatechange", () => observer.disconnect());
}

/**
 * Tells the agent of what goes wrong, and gives a second chance to a script that only parses as a function's body.
 * What may have left the page dead wakes the agent.
 * @param {(fault: object, wakes: boolean) => void} report
 */
function superviseScripts(report) {
  const fault = (/** @type {unknown} */ message, wakes = false, /** @type {object} */ where = {}) =>
    report({ type: "script-error", message: String(message).replaceAll(folder, "").slice(0, 1000), ...where }, wakes);
  const folder = location.href.split("#")[0];
  /** How Chromium, WebKit and Firefox each word those two faults. */
  const EARLY = new RegExp(
    "^(Uncaught )?SyntaxError: (Illegal return|Return statements are only|return not in|" +
      "Identifier .* has already been declared|Can't create duplicate variable|redeclaration of)",
  );
  /** @type {string[]} */
  const bodies = [];

  /** @param {Event} event */
  function onError(event) {
    if (!(event instanceof ErrorEvent)) {
      const { src, href } = /** @type {{src?: string, href?: string}} */ (event.target);
      const address = src ?? href ?? "A resource";
      const what = "Only data:, blob:, allowed https URLs, and files beside the page's that no rule denies can.";
      const isFatal = event.target instanceof HTMLScriptElement && !address.startsWith("https:");
      const isModule = event.target instanceof HTMLScriptElement && event.target.type === "module";
      return fault(`${address}${isModule ? ", or a module that it imports," : ""} did not load. ${what}`, isFatal);
    }
    const isOwn = event.filename === location.href || event.filename.startsWith("data:");
    // A top-level `return`, or a name that is taken globally, is fine in a function. No line of the script has run.
    const script = isOwn && document.readyState === "loading" ? [...document.scripts].at(-1) : undefined;
    if (script?.text && script.type !== "module" && EARLY.test(event.message)) return void bodies.push(script.text);
    const file = !isOwn && event.filename.startsWith(folder) ? { file: event.filename.slice(folder.length) } : undefined;
    // Browsers report this one for a page that works.
    const isFatal = !event.message.startsWith("ResizeObserver loop");
    fault(event.message, isFatal, isOwn || file ? { ...file, line: event.lineno } : {});
  }

  addEventListener("error", onError, true);
  addEventListener(
    "unhandledrejection",
    ({ reason }) => reason?.name === "NimbleError" || fault(`Unhandled rejection: ${reason}`, true),
  );
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) => {
    if (!/^(https|wss):/.test(blockedURI) || /^(frame|object|form)-/.test(effectiveDirective))
      return fault(`${blockedURI} was blocked: a page can reach only https and, by relative paths, its own folder. It can frame or submit nothing.`);
    fault(`${blockedURI} is held until the person allows its site.`);
    toShell({ kind: "held", url: blockedURI });
  });
  document.addEventListener("readystatechange", () => {
    for (const body of bodies.splice(0)) {
      try {
        new Function(body)();
      } catch (error) {
        fault(error, true);
      }
    }
  });
  for (const name of ["alert", "confirm", "prompt", "open"]) {
    Object.assign(window, {
      [name]: () => fault(`${name}() does nothing in a live window. Show it in the page instead.`),
    });
  }
  addEventListener("submit", (event) => event.preventDefault());
  // Following a link would only replace the page with an error.
  addEventListener("click", (event) => {
    const href =
      event.target instanceof Element &&
      !event.defaultPrevented &&
      event.target.closest("a[href]")?.getAttribute("href");
    if (href === false || href === undefined || href === null || /^(#|javascript:)/.test(href)) return;
    event.preventDefault();
    fault(`The link to ${href} was not followed: a page cannot navigate or download.`);
  });
}
