// The page's size, and where clicks pass through it.
/* global toShell */
/* exported makeLayout */

/** Keeps the window the size that the page asks for, and its click-through where the page has it. @param {number | null} width */
function makeLayout(width) {
  const INTERACTIVE = "a[href], button, input, select, textarea, label, summary, [tabindex], [onclick]";
  const FIRST_WIDTH = 360;
  /** @type {{width: number | "auto" | null, height: number | "auto"}} */
  const wanted = { width, height: "auto" };
  const told = { size: "", boxes: JSON.stringify({ holes: [], solids: [] }), overshoot: NaN, width: 0, height: 0 };
  /** By how much the page was last too wide. */
  let overflow = 0;
  const FIRST_HEIGHT = 240;
  const size = { width: width ?? FIRST_WIDTH, height: FIRST_HEIGHT };
  /** Whether the page itself has changed since it was last measured. */
  let changed = true;
  let due = false;

  function contentHeight() {
    const root = document.documentElement;
    const inFlow = root.getBoundingClientRect().height;
    const floating = [...document.body.children].filter((child) =>
      /absolute|fixed/.test(getComputedStyle(child).position),
    );
    // A page that is all positioned has no height of its own.
    const bottoms = floating.map((child) => child.getBoundingClientRect().bottom);
    const own = inFlow < 48 && floating.length > 0 ? Math.max(FIRST_HEIGHT, ...bottoms) : inFlow;
    const height = Math.ceil(Math.max(own, root.scrollHeight > innerHeight ? root.scrollHeight : 0));
    // A page that is sized by its window would chase that window for ever: by its margin, or by a share of it.
    const onlyWindowGrew = !changed && innerWidth === told.width && innerHeight !== told.height;
    const chases = height - innerHeight === told.overshoot || (onlyWindowGrew && height > size.height);
    [told.overshoot, told.width, told.height, changed] = [height - innerHeight, innerWidth, innerHeight, false];
    return chases ? size.height : height;
  }

  function contentWidth() {
    const { style } = document.documentElement;
    const before = style.width;
    style.width = "max-content";
    const width = Math.ceil(document.documentElement.getBoundingClientRect().width);
    style.width = before;
    return width;
  }

  /** Text wraps, and only what cannot, such as a table or a canvas, widens the window. It never narrows again. */
  function neededWidth() {
    const { scrollWidth, clientWidth } = document.documentElement;
    const margin = parseFloat(getComputedStyle(document.body).marginRight) || 0;
    const before = overflow;
    overflow = scrollWidth - clientWidth || overflow;
    // A page that is sized by its window is too wide by as much at any width.
    if (scrollWidth <= clientWidth || overflow === before) return size.width;
    return Math.max(size.width, Math.min(Math.ceil(scrollWidth + margin), Math.floor(screen.availWidth * 0.9)));
  }

  /** @param {Iterable<Element>} elements @returns {Box[]} */
  const boxes = (elements) =>
    [...elements].slice(0, 200).map((element) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return [left, top, width, height];
    });

  /** @param {boolean} insists */
  function measure(insists) {
    due = false;
    if (!document.body) return;
    size.width = wanted.width === "auto" ? contentWidth() : (wanted.width ?? neededWidth());
    size.height = wanted.height === "auto" ? contentHeight() : wanted.height;
    if (insists || JSON.stringify(size) !== told.size) toShell({ kind: "size", ...size, insists });
    told.size = JSON.stringify(size);

    // A control inside such an element is still there to be clicked.
    const solids = document.querySelectorAll(`.nimble-pass-through :is(${INTERACTIVE}):not(.nimble-pass-through)`);
    const through = { holes: boxes(document.querySelectorAll(".nimble-pass-through")), solids: boxes(solids) };
    if (JSON.stringify(through) !== told.boxes) toShell({ kind: "passThrough", ...through });
    told.boxes = JSON.stringify(through);
  }

  function measureSoon() {
    if (!due) setTimeout(measure, 16, false);
    due = true;
  }

  /** @param {Length} length @param {number} whole @returns {number | "auto" | undefined} */
  function pixels(length, whole) {
    if (length === null || length === undefined || length === "auto") return length ?? undefined;
    const [, number, unit = "px"] = /^\s*(\d*\.?\d+)\s*(px|%|vw|vh|r?em)?\s*$/.exec(String(length)) ?? [];
    if (!number)
      throw new TypeError(`nimble.resize takes a number, "auto", or a length in px, %, vw, vh or em, not "${length}"`);
    const factor = { px: 1, "%": whole / 100, vw: screen.availWidth / 100, vh: screen.availHeight / 100 }[unit] ?? 16;
    return Math.min(20_000, Math.round(Number(number) * factor));
  }

  /** @type {Nimble["resize"]} */
  function resize(width, height) {
    wanted.width = pixels(width, screen.availWidth) ?? wanted.width;
    wanted.height = pixels(height, screen.availHeight) ?? wanted.height;
    [told.overshoot, changed] = [NaN, true];
    measure(true);
  }

  // A hidden window has no animation frames, and so no ResizeObserver: the first measure is direct.
  addEventListener("DOMContentLoaded", () => {
    measure(false);
    new ResizeObserver(measureSoon).observe(document.documentElement);
    const observer = new MutationObserver(() => {
      changed = true;
      measureSoon();
    });
    observer.observe(document.body, { attributes: true, childList: true, subtree: true, characterData: true });
  });
  for (const event of ["load", "resize", "scroll", "transitionend", "animationend"])
    addEventListener(event, measureSoon, true);
  const forget = () => {
    told.boxes = told.boxes.replace("holes", "stale");
    measureSoon();
  };
  return { resize, size, forget };
}
