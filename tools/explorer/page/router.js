// Shows the view that the address names, and keeps the reader's place in it.

import { abandon, ahead } from "./api.js";
import { changeView } from "./change.js";
import { declarationView } from "./declaration.js";
import { element, elements, html, messageOf, nodesOf } from "./dom.js";
import { findingsView } from "./findings.js";
import { flowsView, flowView } from "./flows.js";
import { mapView } from "./map.js";
import { heading, repositoryName } from "./parts.js";
import { routesView } from "./routes.js";
import { searchView } from "./search.js";
import { startView } from "./state.js";

/** @import {View} from "./types.js" */
/** @typedef {{scroll: number, focus: number, link?: string, typed?: string}} Place The focus is a position, for where the link has gone. */

/** @type {Map<string, {make: (params: URLSearchParams) => Promise<View>, tab?: string}>} */
const views = new Map([
  ["", { make: mapView, tab: "map" }], ["folder", { make: mapView, tab: "map" }],
  ["node", { make: declarationView, tab: "map" }], ["file", { make: declarationView, tab: "map" }],
  ["routes", { make: routesView, tab: "routes" }], ["flows", { make: flowsView, tab: "flows" }], ["flow", { make: flowView, tab: "flows" }],
  ["findings", { make: findingsView, tab: "findings" }], ["change", { make: changeView, tab: "change" }], ["search", { make: searchView }],
]);

/** How long a new view waits for its slow cards, in milliseconds. */
const patience = 250;
const focusable = "main :is(a, button, input)";

/** @type {Map<number, Place>} */
const places = new Map();
/** The entry of the history that is on the page. */
let shown = { entry: 0, name: "" };
let latest = { hash: "?", done: Promise.resolve() };
let turn = 0;

/**
 * Tells a link from the others of its view, whatever lines an edit moves.
 * @param {Element | null} link
 */
function identity(link) {
  const href = link?.getAttribute("rel") ?? link?.getAttribute("href")?.replace(/&line=\d+/, "");
  return href && `${link?.closest(".card")?.ariaLabel} ${href}`;
}

/** @returns {Place} */
function placeNow() {
  const focused = document.activeElement;
  const typed = focused instanceof HTMLInputElement ? focused.value : undefined;
  return { scroll: scrollY, focus: elements(focusable).findIndex((e) => e === focused), link: identity(focused), typed };
}

/** @param {Place} place */
function returnTo({ scroll, focus, link, typed }) {
  const all = elements(focusable);
  const target = link && identity(all[focus]) !== link ? all.find((e) => identity(e) === link) : all[focus];
  if (target instanceof HTMLInputElement && typed !== undefined) target.value = typed;
  target?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

/**
 * @param {string} name
 * @param {URLSearchParams} params
 * @returns {Promise<View>}
 */
async function make(name, params) {
  try {
    const view = views.get(name);
    if (!view) throw new Error("No view has this address.");
    return await view.make(params);
  } catch (error) {
    const parts = [heading([{ label: repositoryName(), href: "#/" }], "Nothing to show"), html("section", { class: "card" }, html("p", { class: "remark error" }, messageOf(error)))];
    return { title: "Nothing to show", parts };
  }
}

async function draw() {
  const [main, box] = [element("main"), /** @type {HTMLInputElement} */ (element("#search"))];
  const own = ++turn;
  const { hash } = location;
  const [, name, query] = hash.match(/^#?\/?([^?]*)\??(.*)$/s) ?? [];
  const params = new URLSearchParams(query);
  if (!history.state) history.replaceState(Math.random() + 1, "");
  const entry = Number(history.state);
  const isSame = entry === shown.entry;
  if (!isSame) main.ariaBusy = "true";
  if (!isSame && document.activeElement !== box) box.value = (name === "search" && params.get("q")) || "";

  const allArrived = startView();
  const view = await make(name, params);
  if (own !== turn) return;
  abandon((asker) => asker !== hash && asker !== ahead);
  const arrived = allArrived();
  const waits = isSame || places.has(entry) ? 8 * patience : patience; // a place is best found again in the whole of its view
  await Promise.race([arrived, new Promise((go) => setTimeout(go, waits))]);
  if (own !== turn) return;

  const before = placeNow();
  places.set(shown.entry, before);
  const place = places.get(entry) ?? (name === "flow" && shown.name === name ? before : undefined);
  shown = { entry, name };
  main.replaceChildren(...nodesOf(view.parts));
  main.ariaBusy = "false";
  main.dataset.view = name;
  document.title = `${view.title} · ${repositoryName()}`;
  elements("header nav a").forEach((tab) => (tab.ariaCurrent = tab.id === `tab-${views.get(name)?.tab}` ? "page" : null));
  if (!isSame && (document.activeElement !== box || name !== "search")) {
    box.value = (name === "search" && params.get("q")) || "";
    main.focus({ preventScroll: true });
  }
  elements(".canvas").forEach((canvas) => (canvas.scrollLeft = (canvas.scrollWidth - canvas.clientWidth) / 2));
  if (place) returnTo(place);
  else scrollTo(0, 0);
  const line = elements(".line.current")[0];
  const bounds = line?.getBoundingClientRect();
  if (!places.has(entry) && bounds && (bounds.top < 60 || bounds.bottom > innerHeight - 40)) line.scrollIntoView({ block: "center" });
  await arrived;
}

/** Draws the view of the present address again. */
export function redraw() {
  latest = { hash: location.hash, done: draw() };
  return latest.done;
}

/** Waits until the view of the present address is whole. */
export async function whenShown() {
  for (let awaited; awaited !== latest || latest.hash !== location.hash;) {
    awaited = latest;
    await Promise.all([latest.done, new Promise((go) => setTimeout(go))]);
  }
}
