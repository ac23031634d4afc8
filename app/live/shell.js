// Our side of a live window. It frames the agent's page, and carries messages between that page and the host.
// It trusts nothing that the page sends: the page can call `postMessage` as well as our runtime in it can.

export {};

const RETRY_MS = 400;
/** A page that keeps leaving its frame is not loaded again and again. */
const RELOADS = 3;
/** The offer to allow a site takes no click until it has stayed as it is for this long. */
const GUARD_MS = 500;
const OFFER_WIDTH = 460;
/** Nor does it until the pointer has moved this far. */
const AIM_PIXELS = 8;
/** A page that tries more addresses than this is no longer listened to. */
const HELD_ORIGINS = 50;
/** A page has this long to say what was typed into it, before it is loaded again. */
const LEAVE_MS = 1000;

const native = window.nativeWindow;
const secret = location.hash.slice(1);
const run = Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const stage = element("stage");

/** @type {Extract<FromHost, {kind: "welcome"}> | undefined} */
let welcome;
/** @type {WebSocket | undefined} Set while the host takes messages. */
let socket;
/** @type {HTMLIFrameElement | undefined} */
let frame;
/** @type {Map<string, {message: object, done: (error: string | null) => void}>} Sent again until acknowledged. */
const outbox = new Map();
/** @type {{seq: number, payload: unknown}[]} The agent's messages that no handler has had. */
let inbox = [];
/** @type {{x: number, y: number} | undefined} A place to move to, once the window is on screen. */
let move;
const size = { width: 360, height: 240 };
const pose = { scale: 1, fullscreen: false };
const counts = { sent: 0, seq: 0, handled: 0, reloads: 0 };
/** The sites that the person is asked about, and what the page has said that it tried to reach. */
const held = { sites: /** @type {string[]} */ ([]), origins: new Set(), layout: "", since: 0, travel: [0, 0] };
/** @type {{holes: number[][], solids: number[][]}} Where clicks go through the page. */
let through = { holes: [], solids: [] };
/** @type {number | undefined} The timer of a page that has been told to leave. */
let leaving;
/** @type {Typed} For the page that is loading. */
let typed = [];
let listening = false;
let sized = false;

const toHost = (/** @type {object} */ message) => socket?.send(JSON.stringify(message));
const toPage = (/** @type {ToRuntime} */ message) => frame?.contentWindow?.postMessage(message, "*");
const wish = (/** @type {object} */ live) => native && window.ipc.postMessage(secret + JSON.stringify({ live }));

/** @param {boolean} wakes @param {string} json @param {(error: string | null) => void} done */
function say(wakes, json, done) {
  const token = `${run}-${++counts.sent}`;
  const message = { kind: "say", token, wakes, json };
  outbox.set(token, { message, done });
  toHost(message);
}

/** @type {Set<string>} */
const reported = new Set();

/** Tells the agent of a fault, once. @param {object} fault */
function report(fault) {
  const json = JSON.stringify(fault);
  if (!reported.has(json)) say(false, json, () => {});
  reported.add(json);
}

/** @param {boolean} insists Even if the person has resized the window. */
function layOut(insists) {
  const [width, height] = [size.width, size.height].map((length) => Math.ceil(length * pose.scale));
  stage.style.cssText = `width: ${width}px; height: ${height}px; --scale: ${pose.scale}`;
  document.body.toggleAttribute("data-fullscreen", pose.fullscreen);
  const offer = element("held");
  const layout = JSON.stringify([held.sites, offer.hidden, width, pose.fullscreen, move]);
  if (layout !== held.layout) Object.assign(held, { layout, since: performance.now(), travel: [0, 0] });
  const outer = { width: Math.max(width, offer.hidden ? 0 : OFFER_WIDTH), height: height + offer.offsetHeight };
  if (sized && !pose.fullscreen) wish({ size: { ...outer, insists } });
  if (move && document.body.hasAttribute("data-shown")) {
    wish({ move });
    move = undefined;
  }
  toPage({ kind: "pose", ...pose });
}

/** No click goes through a window that shows the offer. */
function passThrough() {
  if (native?.passThrough) wish({ passThrough: element("held").hidden ? through : { holes: [], solids: [] } });
}

/** Asks whether the page may reach these sites, or with none, takes the offer away. @param {string[]} sites */
function offerSites(sites) {
  held.sites = sites;
  element("sites").textContent = welcome?.words.held.replace("{}", sites.join(", ")) ?? "";
  element("held").hidden = sites.length === 0;
  element("allow").hidden = element("always").hidden = false;
  passThrough();
  layOut(false);
}

/** @param {PointerEvent} event */
function followPointer({ movementX, movementY, pointerType }) {
  held.travel = pointerType === "mouse" ? [held.travel[0] + movementX, held.travel[1] + movementY] : [AIM_PIXELS, 0];
}

/** @param {boolean} forGood @param {MouseEvent} click */
function allowSites(forGood, click) {
  // A window follows its page's size, which can bring the offer under a pointer that is still clicking on the page.
  const isAimed = !native || click.detail === 0 || Math.hypot(...held.travel) >= AIM_PIXELS;
  if (isAimed && performance.now() >= held.since + GUARD_MS) toHost({ kind: "allow", sites: held.sites, forGood });
}

/** A content policy cannot be widened, so the page starts again. @param {string | null} error */
function onAllowed(error) {
  held.origins.clear();
  offerSites([]);
  if (error) {
    element("sites").textContent = error;
    [element("held").hidden, element("allow").hidden, element("always").hidden] = [false, true, true];
  }
  reloadPage();
}

/** What was typed into its fields goes on to the new page. */
function reloadPage() {
  toPage({ kind: "leave" });
  clearTimeout(leaving);
  leaving = setTimeout(loadPage, LEAVE_MS);
}

/** @param {boolean} on */
function setFullscreen(on) {
  pose.fullscreen = on;
  wish({ fullscreen: on });
  layOut(false);
}

/** Keys go to the page with no click first. Focusing an element takes no focus from another program. */
function focusPage() {
  if (document.activeElement instanceof HTMLButtonElement) return;
  frame?.focus();
  if (document.hasFocus()) frame?.contentWindow?.focus();
}

function loadPage() {
  clearTimeout(leaving);
  leaving = undefined;
  if (!welcome || stage.hidden) return;
  const fresh = document.createElement("iframe");
  fresh.setAttribute("sandbox", "allow-scripts allow-forms allow-pointer-lock");
  fresh.title = welcome.title;
  fresh.src = welcome.page;
  // Each of our documents says hello before it loads. Any other load is the error page of a refused navigation.
  let [hellos, loads] = [0, 0];
  fresh.addEventListener("hello", () => hellos++);
  fresh.addEventListener("load", () => {
    const count = ++loads;
    setTimeout(() => {
      if (frame !== fresh || hellos >= count) return;
      report({ type: "script-error", message: "The page tried to navigate away, and is loaded again." });
      if (counts.reloads++ < RELOADS) loadPage();
    }, 250);
  });
  [frame, listening] = [fresh, false];
  stage.replaceChildren(fresh);
  layOut(false);
}

/** @param {ToShell} message */
function fromPage(message) {
  const isLength = (/** @type {unknown} */ length) => typeof length === "number" && length >= 0 && length <= 20_000;
  switch (message.kind) {
    case "hello":
      frame?.dispatchEvent(new Event("hello"));
      listening = true;
      layOut(false);
      for (const line of inbox) toPage({ kind: "line", ...line });
      toPage({ kind: "typed", typed: typed.splice(0) });
      focusPage();
      break;
    case "typed":
      if (leaving === undefined || !Array.isArray(message.typed)) break;
      typed = message.typed;
      loadPage();
      break;
    case "say": {
      const { id, json } = message;
      const { messageBytes = 0, unacknowledged = 0 } = welcome?.limits ?? {};
      // The runtime keeps to these limits, with a clear error. Only a page that goes around it gets here.
      if (typeof json !== "string" || json.length > messageBytes || outbox.size > 2 * unacknowledged) break;
      const sender = frame;
      say(message.wakes === true, json, (error) => frame === sender && toPage({ kind: "said", id, error }));
      break;
    }
    case "handled":
      if (!inbox.some((line) => line.seq === message.seq)) break;
      inbox = inbox.filter((line) => line.seq > message.seq);
      counts.handled = message.seq;
      toHost({ kind: "handled", seq: message.seq });
      break;
    case "held": {
      const url = String(message.url).split("/", 3).join("/");
      if (held.origins.has(url) || held.origins.size >= HELD_ORIGINS) break;
      held.origins.add(url);
      toHost({ kind: "held", url });
      break;
    }
    case "size":
      if (!isLength(message.width) || !isLength(message.height)) break;
      [size.width, size.height, sized] = [message.width, message.height, true];
      layOut(message.insists === true);
      break;
    case "fullscreen":
      setFullscreen(message.on === true);
      break;
    case "passThrough": {
      const scaled = (/** @type {Box[]} */ boxes) => boxes.map((box) => box.map((n) => Math.round(n * pose.scale)));
      if (native?.passThrough) {
        through = { holes: scaled(message.holes), solids: scaled(message.solids) };
        passThrough();
      } else if (message.holes.length > 0) {
        const reason = "nimble-pass-through needs a window on Linux. Here its elements take clicks as usual.";
        report({ type: "unsupported", reason });
      }
      break;
    }
  }
}

/** @param {number} seq @param {any} payload */
function fromAgent(seq, payload) {
  if (seq <= counts.seq) return;
  counts.seq = seq;
  if (payload?.type !== "command") {
    inbox.push({ seq, payload });
    if (listening) toPage({ kind: "line", seq, payload });
  } else if (payload.command === "set-scale") {
    pose.scale = payload.args.scale;
    layOut(true);
  } else if (payload.command === "set-coord") {
    move = { x: payload.args.x, y: payload.args.y };
    layOut(false);
  }
}

/** Stops the page, and says why. @param {"closed" | "elsewhere"} why */
function retire(why) {
  setFullscreen(false);
  through = { holes: [], solids: [] };
  offerSites([]);
  [frame, stage.hidden, element("note").hidden] = [undefined, true, false];
  stage.replaceChildren();
  /** @type {HTMLElement} */ (element("note").firstElementChild).textContent =
    welcome?.words[why] ?? "This window has closed.";
  element("bring").hidden = why === "closed";
  element("close").hidden = true;
}

/** @param {string} text */
async function digest(text) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Fails unless the host is back. Whatever else has taken its port is not sent the secret. */
async function reconnect() {
  const nonce = crypto.randomUUID();
  const response = await fetch(`${location.pathname}/proof?nonce=${nonce}`);
  if (response.status === 410) return retire("closed");
  const { port, signatures } = /** @type {{port: number, signatures: string[]}} */ (await response.json());
  const isHost = signatures[0] === (await digest(`${port} ${nonce} ${await digest(secret)}`));
  if (!isHost || (welcome && port !== welcome.port)) throw new Error("this is not the host");
  connect();
}

function connect() {
  const opening = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/socket`);
  let retired = false;
  opening.onopen = () =>
    opening.send(JSON.stringify({ kind: "hello", secret, movable: !!native?.movable, resumes: !!welcome }));
  opening.onclose = () => {
    socket = undefined;
    const retry = () => setTimeout(() => reconnect().catch(retry), RETRY_MS);
    if (!retired) retry();
  };
  opening.onmessage = (event) => {
    const message = /** @type {FromHost} */ (JSON.parse(event.data));
    if (message.kind === "welcome") {
      [welcome, socket] = [message, opening];
      document.title = `${message.words.byAgent}: ${message.title}`;
      element("by").textContent = message.words.byAgent;
      element("title").textContent = message.title;
      element("close").ariaLabel = message.words.close;
      element("bring").textContent = message.words.bringHere;
      for (const id of ["notNow", "always", "allow"]) element(id).textContent = message.words[id];
      toHost({ kind: "handled", seq: counts.handled });
      for (const unsent of outbox.values()) toHost(unsent.message);
      if (!frame) loadPage();
    } else if (message.kind === "line") {
      fromAgent(message.seq, message.payload);
    } else if (message.kind === "said") {
      outbox.get(message.token)?.done(message.error);
      outbox.delete(message.token);
    } else if (message.kind === "held") {
      offerSites(message.sites);
    } else if (message.kind === "allowed") {
      onAllowed(message.error);
    } else if (message.kind === "reload") {
      [listening, counts.reloads] = [false, 0];
      reloadPage();
    } else {
      retired = true;
      retire(message.kind);
    }
  };
}

document.body.toggleAttribute("data-native", !!native);
addEventListener("message", (event) => frame && event.source === frame.contentWindow && fromPage(event.data));
addEventListener("focus", () => setTimeout(focusPage));
addEventListener("keydown", (event) => event.key === "Escape" && pose.fullscreen && setFullscreen(false));
// A window is said to be shown before its view has its size, so the page follows the window only from then on.
addEventListener("resize", () => document.body.setAttribute("data-resized", ""));
addEventListener("agent-interact-shown", () => {
  if (document.body.hasAttribute("data-shown")) return;
  document.body.setAttribute("data-shown", "");
  layOut(false);
});
element("close").onclick = () => toHost({ kind: "close" });
element("held").onpointermove = element("held").onpointerdown = followPointer;
element("allow").onclick = (click) => allowSites(false, click);
element("always").onclick = (click) => allowSites(true, click);
element("notNow").onclick = () => offerSites([]);
element("bring").onclick = () => location.reload();
connect();
