// How the page's own scripts are run, and their faults reported.
/* exported prepareScripts, superviseScripts */

/**
 * Adjusts inline scripts as the parser adds them, which is before they run.
 *
 * WebKit hides the errors of an opaque origin's inline code, and not those of a `data:` script. So there, each
 * script becomes one, and each inline handler reports for itself.
 * @param {Start} start
 */
function prepareScripts({ asFunction, scriptLines }) {
  const hidesErrors = navigator.vendor.startsWith("Apple");
  /** @type {Map<HTMLScriptElement, number>} Each script's line in the agent's HTML. */
  const lines = new Map();

  /** @param {HTMLScriptElement} script */
  function load(script) {
    if (!lines.has(script)) lines.set(script, script.src ? 0 : (scriptLines[lines.size] ?? 1));
    const line = lines.get(script);
    if (!line || !/^(text\/javascript)?$/i.test(script.type)) return;
    const code = asFunction ? `(function (nimble) {${script.text}\n})(nimble)` : script.text;
    script.src = `data:text/javascript;charset=utf-8,${encodeURIComponent("\n".repeat(line - 1) + code)}`;
    // A function's body expects all the markup to be there.
    script.defer = asFunction;
    script.removeAttribute("async");
  }

  /** @param {Element} element */
  function guardHandlers(element) {
    const report = "window.dispatchEvent(new ErrorEvent('error', { message: String(error) }))";
    for (const attribute of element.attributes) {
      if (attribute.name.startsWith("on")) attribute.value = `try { ${attribute.value}\n} catch (error) { ${report} }`;
    }
  }

  const observer = new MutationObserver((changes) => {
    for (const node of changes.flatMap((change) => [change.target, ...change.addedNodes])) {
      // A long script's text arrives in pieces.
      const script = node instanceof Text ? node.parentNode : node;
      if (script instanceof HTMLScriptElement) load(script);
    }
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (hidesErrors && node instanceof Element) guardHandlers(node);
    }
  });
  if (hidesErrors || asFunction) observer.observe(document, { childList: true, subtree: true, characterData: true });
  document.addEventListener("readystatechange", () => observer.disconnect());
}

/**
 * Tells the agent of what goes wrong, and gives a second chance to a script that only parses as a function's body.
 * @param {(fault: object) => void} report
 */
function superviseScripts(report) {
  const fault = (/** @type {unknown} */ message, /** @type {object} */ where = {}) =>
    report({ type: "script-error", message: String(message).slice(0, 1000), ...where });
  /** @type {string[]} */
  const bodies = [];

  /** @param {Event} event */
  function onError(event) {
    if (!(event instanceof ErrorEvent)) {
      const { src, href } = /** @type {{src?: string, href?: string}} */ (event.target);
      return fault(`${src ?? href ?? "A resource"} did not load. A page can load only https, data: and blob: URLs.`);
    }
    const isOwn = event.filename === location.href || event.filename.startsWith("data:");
    // A top-level `return`, or a name that is taken globally, is fine in a function. No line of the script has run.
    const script = isOwn && document.readyState === "loading" ? [...document.scripts].at(-1) : undefined;
    const early = /SyntaxError.*(return|already been declared|duplicate variable|redeclaration|shadow)/i;
    if (script?.text && script.type !== "module" && early.test(event.message)) return void bodies.push(script.text);
    fault(event.message, isOwn ? { line: event.lineno } : {});
  }

  addEventListener("error", onError, true);
  addEventListener("unhandledrejection", ({ reason }) => reason?.name === "NimbleError" || fault(`Unhandled rejection: ${reason}`));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => fault(`${blockedURI} was blocked: a page can reach only https.`));
  document.addEventListener("readystatechange", () => {
    for (const body of bodies.splice(0)) {
      try {
        new Function("nimble", body)(window.nimble);
      } catch (error) {
        fault(error);
      }
    }
  });
  for (const name of ["alert", "confirm", "prompt", "open"]) {
    Object.assign(window, { [name]: () => fault(`${name}() does nothing in a live window. Show it in the page instead.`) });
  }
  // Following a link would only replace the page with an error.
  addEventListener("click", (event) => {
    const href = event.target instanceof Element && !event.defaultPrevented && event.target.closest("a[href]")?.getAttribute("href");
    if (href === false || href === undefined || href === null || /^(#|javascript:)/.test(href)) return;
    event.preventDefault();
    fault(`The link to ${href} was not followed: a page cannot navigate or download.`);
  });
}
