// Runs first in an agent's page, and gives it `nimble`. It holds no secret, and talks only to the shell.
// The host joins this folder's files into one function, so their names stay out of the page's way.
/* global makeConsole, makeLayout, prepareScripts, readTyped, restoreTyped, superviseScripts */
/* exported install */

/** @param {ToShell} message */
function toShell(message) {
  parent.postMessage(message, "*");
}

/** An opaque origin has no storage, and merely asking for it throws. This one lasts as long as the page. */
function shimStorage() {
  for (const name of ["localStorage", "sessionStorage"]) {
    /** @type {Record<string, string>} */
    const items = Object.create({
      getItem: (/** @type {string} */ key) => (Object.hasOwn(items, key) ? String(items[key]) : null),
      setItem: (/** @type {string} */ key, /** @type {unknown} */ value) => void (items[key] = String(value)),
      removeItem: (/** @type {string} */ key) => void delete items[key],
      clear: () => Object.keys(items).forEach((key) => delete items[key]),
      key: (/** @type {number} */ index) => Object.keys(items)[index] ?? null,
      get length() {
        return Object.keys(items).length;
      },
    });
    Object.defineProperty(window, name, { value: items, configurable: true });
  }
}

/** @param {Start} start */
function install(start) {
  const { sendMessage, setMessageHandler, hear, report } = makeConsole(start);
  const { resize, size, forget } = makeLayout(start.width);
  const pose = { scale: 1, fullscreen: false };
  /** Whether the page has asked for a size that its window has not taken yet. */
  let resizing = true;

  /** @param {boolean} on */
  function setFullscreen(on) {
    pose.fullscreen = !!on;
    toShell({ kind: "fullscreen", on: !!on });
  }

  function getConfig() {
    const { width, height } = resizing ? size : { width: innerWidth, height: innerHeight };
    const fraction = (/** @type {number} */ at, /** @type {number} */ room) =>
      room > 0 ? Math.min(1, Math.max(0, at / room)) : 0;
    const coord = {
      x: fraction(screenX, screen.availWidth - outerWidth),
      y: fraction(screenY, screen.availHeight - outerHeight),
    };
    return { callbackId: start.callbackId, width, height, x: screenX, y: screenY, coord, ...pose };
  }

  window.nimble = Object.freeze({
    callbackId: start.callbackId,
    sendMessage,
    setMessageHandler,
    setFullscreen,
    getConfig,
    history: () => structuredClone(start.history),
    resize(/** @type {Length} */ width, /** @type {Length} */ height) {
      resize(width, height);
      resizing = true;
    },
  });
  addEventListener("resize", () => (resizing = false));
  addEventListener("keydown", (event) => event.key === "Escape" && pose.fullscreen && setFullscreen(false), true);
  // First and alone, so that the page's own listeners never see the shell's messages.
  addEventListener("message", (event) => {
    if (event.source !== parent) return;
    event.stopImmediatePropagation();
    const message = /** @type {ToRuntime} */ (event.data);
    if (message.kind === "leave") return toShell({ kind: "typed", typed: readTyped() });
    if (message.kind === "typed") return restoreTyped(message.typed);
    if (message.kind !== "pose") return hear(message);
    if (message.scale !== pose.scale) forget();
    [pose.scale, pose.fullscreen] = [message.scale, message.fullscreen];
  });
  // WebRTC could reach the local network, and not every browser lets the host forbid it.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);
  shimStorage();
  prepareScripts(start);
  superviseScripts(report);
  toShell({ kind: "hello" });
}
