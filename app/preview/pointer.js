// Runs first in a page under review. It tells the app what is where, and what goes wrong. It holds no secret, and the
// app takes the pointer and the person's words itself. The host joins this folder's files into one function.
/* global describe, elementIn */

const TRACK_MS = 50;
const ERROR_CHARACTERS = 1000;

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const app = /** @type {Window} */ (top);
const tell = (/** @type {FromPointer} */ message) => app.postMessage(JSON.stringify(message), "*");
/** @returns {Box} */
const boxOf = (/** @type {Element} */ element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [left, top, width, height];
};

/** @param {string} selector One of the round before may be no selector here. */
function findElement(selector) {
  try {
    return document.querySelector(selector);
  } catch {
    return null;
  }
}

/** @param {[number, number]} point @param {[number, number]} distance */
function scrollAt([x, y], [left, top]) {
  for (let element = document.elementFromPoint(x, y); element; element = element.parentElement) {
    const before = [element.scrollLeft, element.scrollTop].join();
    if (/auto|scroll/.test(getComputedStyle(element).overflow)) element.scrollBy({ left, top, behavior: "instant" });
    if ([element.scrollLeft, element.scrollTop].join() !== before) return;
  }
  scrollBy({ left, top, behavior: "instant" });
}

function answerTheApp() {
  /** @type {string[]} */
  let tracked = [];
  let told = "";
  function tellView() {
    const places = tracked.flatMap((selector) => {
      const element = findElement(selector);
      return element?.getClientRects().length ? [[selector, boxOf(element)]] : [];
    });
    const view = { path: location.pathname + location.search + location.hash, scroll: [scrollX, scrollY], places };
    if (JSON.stringify(view) !== told) tell({ view });
    told = JSON.stringify(view);
  }
  setInterval(tellView, TRACK_MS);
  addEventListener("message", (event) => {
    if (event.source !== app) return;
    event.stopImmediatePropagation();
    const message = /** @type {ToPointer} */ (JSON.parse(event.data));
    if (message === "back") return history.back();
    if ("find" in message) {
      const element = elementIn(message.find[1]);
      tell({ found: [message.find[0], describe(element), boxOf(element)] });
    } else if ("scroll" in message) {
      scrollAt(...message.scroll);
    } else if ("reveal" in message) {
      const element = findElement(message.reveal[0]);
      if (element) element.scrollIntoView({ block: "nearest", behavior: "instant" });
      else scrollTo(0, message.reveal[1] - innerHeight / 2);
    } else {
      [tracked, told] = [message.track, ""];
    }
    tellView();
  });
}

/** @param {string} ownOrigin What the page's server calls itself. */
function reportErrors(ownOrigin) {
  const report = (/** @type {string} */ text) =>
    tell({ error: text.replaceAll(location.origin, ownOrigin).slice(0, ERROR_CHARACTERS).replace(/\p{Surrogate}/gu, "") });
  const inWords = (/** @type {unknown} */ value) => {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  };
  const log = console.error;
  console.error = (...values) => {
    const [first, ...rest] = values.map(inWords);
    report([first?.replace(/%[sdifoO]/g, (mark) => rest.shift() ?? mark), ...rest].join(" "));
    log(...values);
  };
  addEventListener(
    "error",
    (event) => {
      const { src, href } = /** @type {{src?: string, href?: string}} */ (event.target);
      if (event instanceof ErrorEvent) report(`${event.message} (${event.filename}:${event.lineno})`);
      else if (src || href) report(`${src ?? href} did not load.`);
    },
    true,
  );
  addEventListener("unhandledrejection", ({ reason }) => report(`Unhandled rejection: ${inWords(reason)}`));
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective, originalPolicy }) => {
    const isOurs = originalPolicy.includes("frame-ancestors 'self'");
    if (!isOurs || /^(frame|object|form)-/.test(effectiveDirective)) return report(`${blockedURI} was blocked.`);
    report(`${blockedURI} is held until the person allows its site.`);
    tell({ held: blockedURI });
  });
}

/** A frame opens no window, and goes nowhere but to its own origin. @param {string} ownOrigin */
function keepLinksInside(ownOrigin) {
  const go = (/** @type {string | URL} */ address = "") => {
    const url = new URL(address, document.baseURI);
    if (url.origin !== location.origin && url.origin !== ownOrigin) tell({ outside: url.href });
    else location.assign(location.origin + url.pathname + url.search + url.hash);
    return null;
  };
  window.open = go;
  addEventListener("click", (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (event.defaultPrevented || !link?.href || link.protocol === "javascript:") return;
    if (link.origin === location.origin && !/^_(blank|top|parent)$/.test(link.target)) return;
    event.preventDefault();
    go(link.href);
  });
}

/** The person may be writing a comment as the page loads, and its next letters must not land in the page. */
function leaveTheKeysAlone() {
  /** @type {[any, string[]][]} */
  const takers = [
    [HTMLElement.prototype, ["focus"]],
    [HTMLInputElement.prototype, ["select"]],
    [HTMLTextAreaElement.prototype, ["select"]],
    [window, ["focus", "alert", "confirm", "prompt", "print"]],
  ];
  for (const [owner, names] of takers) {
    for (const name of names) {
      const take = owner[name];
      owner[name] = function (/** @type {unknown[]} */ ...values) {
        return document.hasFocus() ? take.apply(this, values) : undefined;
      };
    }
  }
  addEventListener("keydown", (event) => event.key === "F2" && !event.repeat && tell("point"), true);
}

/** On a phone or a tablet, a scroll bar takes none of the page's width. */
function hideScrollBarsOnDevices() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("@media (max-width: 768px) { html { scrollbar-width: none } }");
  document.adoptedStyleSheets = [sheet];
}

// A framework that takes over the document must find it as its server wrote it.
script.remove();
// WebRTC could reach the local network, and not every browser lets the host forbid it.
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);
if ("entrance" in script.dataset) {
  tell("hello");
  location.replace(location.origin + location.hash.slice(1));
} else {
  reportErrors(script.dataset.origin ?? "");
  leaveTheKeysAlone();
  // A frame inside the page is one of its elements.
  if (parent.parent === app) {
    hideScrollBarsOnDevices();
    keepLinksInside(script.dataset.origin ?? "");
    answerTheApp();
    tell("hello");
  }
}
