// Says which element of a page under review is meant, in words that an agent can find in its source.
/* exported describe, elementIn */

const TEXT_CHARACTERS = 200;
const TAG_CHARACTERS = 500;

/**
 * The element at a point, or the smallest that holds the middle of a box. The icon or the label of a control stands for the control.
 * @param {Box} box
 */
function elementIn([left, top, width, height]) {
  const hit = document.elementFromPoint(left + width / 2, top + height / 2) ?? document.documentElement;
  let element = hit.closest("button, a[href], summary, [role=button], [role=tab]") ?? hit;
  // People draw a box around a thing, with some room to spare.
  const holds = (/** @type {DOMRect} */ its) =>
    its.left <= left + width / 3 &&
    its.right >= left + (width * 2) / 3 &&
    its.top <= top + height / 3 &&
    its.bottom >= top + (height * 2) / 3;
  while (width + height > 0 && element.parentElement && !holds(element.getBoundingClientRect())) {
    element = element.parentElement;
  }
  return element;
}

/** What could tell an element from the others, the most telling first. @param {Element} element */
function namesOf(element) {
  const tag = CSS.escape(element.localName);
  const attributes = ["data-testid", "name", "aria-label", "href", "alt"].flatMap((name) => {
    const value = element.getAttribute(name);
    return value && /^[^"\\\n\r\f]{1,80}$/.test(value) ? [`${tag}[${name}="${value}"]`] : [];
  });
  const classes = [...element.classList].filter((name) => /^[a-z_][\w-]*$/i.test(name)).slice(0, 4);
  const id = element.getAttribute("id");
  return [
    // An id that a framework has made up is another at the next load.
    ...(id && /^[a-z][\w-]*$/i.test(id) ? [`#${id}`] : []),
    ...attributes,
    ...classes.map((name) => `${tag}.${name}`),
    ...(classes.length > 1 ? [`${tag}.${classes.join(".")}`] : []),
    tag,
  ];
}

/** @param {Element} element @returns {string} */
function selectorOf(element) {
  const findsItAlone = (/** @type {string} */ selector) => {
    const found = document.querySelectorAll(selector);
    return found.length === 1 && found[0] === element;
  };
  const names = namesOf(element);
  const own = names.find(findsItAlone);
  const parent = element.parentElement;
  if (own || !parent) return own ?? ":root";
  const above = selectorOf(parent);
  const place = [...parent.children].indexOf(element) + 1;
  return names.map((name) => `${above} > ${name}`).find(findsItAlone) ?? `${above} > ${names.at(-1)}:nth-child(${place})`;
}

/** @param {Element} element */
function describe(element) {
  const cut = (/** @type {string} */ text, /** @type {number} */ most) =>
    (text.length > most ? `${text.slice(0, most)}…` : text).replace(/\p{Surrogate}/gu, "");
  // Some frameworks copy what is typed into the attribute.
  const isSecret = (/** @type {Attr} */ { name }) => name === "value" && element.matches("[type=password]");
  const attributes = [...element.attributes]
    .filter((attribute) => !isSecret(attribute))
    .map(({ name, value }) => ` ${name}="${cut(value, TEXT_CHARACTERS).replaceAll('"', "&quot;")}"`);
  const label = ["aria-label", "alt", "placeholder", "title"].map((name) => element.getAttribute(name)).find(Boolean);
  const caption = element.matches("input:is([type=submit], [type=button])") ? element.getAttribute("value") : "";
  const shown = element instanceof HTMLElement ? element.innerText : element.textContent;
  return {
    selector: selectorOf(element),
    text: cut((shown?.trim() || caption || label || "").replace(/\s+/g, " "), TEXT_CHARACTERS),
    tag: `<${cut(element.localName + attributes.join(""), TAG_CHARACTERS)}>`,
  };
}
