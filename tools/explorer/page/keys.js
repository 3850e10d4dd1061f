// The keyboard, and the search box.

import { element, elements } from "./dom.js";
import { address } from "./names.js";

const box = /** @type {HTMLInputElement} */ (element("#search"));
const help = /** @type {HTMLDialogElement} */ (element("#keys"));

/** @param {number} by */
function moveRow(by) {
  const rows = elements("main a.row");
  const at = rows.findIndex((row) => row === document.activeElement);
  if (at === 0 && by < 0 && location.hash.startsWith("#/search")) box.focus();
  else rows[at < 0 ? 0 : at + by]?.focus();
}

/** @param {string} selector */
function follow(selector) {
  elements(selector)[0]?.click();
}

/** @type {Map<string, () => void>} */
const actions = new Map([
  ["/", () => { box.focus(); box.select(); }],
  ["?", () => help.showModal()],
  ["j", () => moveRow(1)], ["k", () => moveRow(-1)],
  ["n", () => follow("a[rel=next]")], ["p", () => follow("a[rel=prev]")], ["u", () => follow("a[rel=up]")],
]);
elements("header nav a").forEach((tab, i) => actions.set(String(i + 1), () => tab.click()));

/**
 * Arrows keep their usual job but on a row, and in a flow.
 * @param {string} key
 */
function letterFor(key) {
  const isOnRow = document.activeElement?.matches("a.row");
  const isInFlow = location.hash.startsWith("#/flow?");
  const letters = new Map([["ArrowDown", isOnRow && "j"], ["ArrowUp", isOnRow && "k"], ["ArrowRight", isInFlow && "n"], ["ArrowLeft", isInFlow && "p"]]);
  return letters.get(key) || key;
}

/** @param {() => Promise<void>} shown Waits until the view of the present address is whole. */
export function listen(shown) {
  let typing = 0;
  // A search is one entry of the history, however many letters it takes.
  const search = () => {
    clearTimeout(typing);
    const wanted = address("search", { q: box.value });
    if (location.hash.startsWith("#/search")) location.replace(wanted);
    else if (box.value.trim()) location.assign(wanted);
  };
  box.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(search, 150);
  });
  box.addEventListener("blur", () => clearTimeout(typing));
  box.addEventListener("keydown", async (event) => {
    if (event.key === "Escape") {
      event.preventDefault();
      element("main").focus({ preventScroll: true });
    } else if ((event.key === "Enter" || event.key === "ArrowDown") && !event.isComposing && box.value.trim()) {
      event.preventDefault();
      search();
      const asked = location.hash;
      await shown();
      const first = elements("main a.row")[0];
      if (location.hash !== asked) return;
      first?.focus();
      if (event.key === "Enter") first?.click();
    }
  });
  element("#help").addEventListener("click", () => help.showModal());
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || help.open || event.target instanceof HTMLInputElement) return;
    const action = actions.get(letterFor(event.key));
    if (action) event.preventDefault();
    action?.();
  });
}
