// Carries what the person has typed into the page over to the same page, when that has to be loaded again.
/* exported readTyped, restoreTyped */

/** Its fields that take text, each under a name that the next load gives it too. */
function textFields() {
  const all = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll("textarea, input:not([type=checkbox], [type=radio], [type=file], [type=hidden])")
  );
  return new Map(Array.from(all, (field, index) => [field.id || `${field.name} ${index}`, field]));
}

/** @returns {Typed} */
function readTyped() {
  const changed = [...textFields()].filter(([, field]) => field.value !== field.defaultValue);
  return changed.map(([name, field]) => [name, field.value]);
}

/** A page may make its fields late, once a library has come from the site that was just allowed. @param {Typed} typed */
function restoreTyped(typed) {
  const left = new Map(typed);
  const observer = new MutationObserver(restore);
  function restore() {
    for (const [name, field] of textFields()) {
      if (!left.has(name)) continue;
      // Through the prototype, since React takes no notice of a value that is set on the element itself.
      Reflect.set(Object.getPrototypeOf(field), "value", left.get(name), field);
      left.delete(name);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (left.size === 0) observer.disconnect();
  }
  function start() {
    observer.observe(document, { childList: true, subtree: true });
    restore();
  }
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", start);
  else start();
}
