// Starts the page, and keeps it up with the repository.

import { ask, askAfresh, forgetAnswers } from "./api.js";
import { changeArguments } from "./change.js";
import { element, messageOf } from "./dom.js";
import { findingArguments } from "./findings.js";
import { flowArguments } from "./flows.js";
import { listen } from "./keys.js";
import { number } from "./names.js";
import { redraw, whenShown } from "./router.js";
import { routeArguments } from "./routes.js";

/** @import {Edition} from "./types.js" */

/** In a repository of more files, nothing costly is worked out before it is asked for. */
const mostForAhead = 20_000;

/** @type {Edition | undefined} */
let known;
let counting = Promise.resolve();

/**
 * Puts its count on each tab, one at a time. That also readies the answers of those views, and the search.
 * @param {Edition} edition
 */
async function countTabs(edition) {
  /** @type {[string, () => Promise<number>][]} */
  const counters = [["routes", async () => (await ask("attack_surface", routeArguments(new URLSearchParams()))).total]];
  if (edition.files <= mostForAhead) {
    await ask("search_code", { query: "main", limit: 1 }).catch(() => {}); // the search itself reports any fault
    counters.push(
      ["findings", async () => (await ask("findings", findingArguments)).total],
      ["flows", async () => (await ask("taint_flows", flowArguments())).total],
      ["change", async () => (edition.head ? ((await ask("change_impact", changeArguments())).counts.changed ?? 0) : 0)]);
  }
  for (const [tab, counter] of counters) {
    if (known?.state !== edition.state) return;
    const total = await counter().catch(() => 0); // as does each view
    if (total) element(`#tab-${tab}`).dataset.count = number(total);
    else delete element(`#tab-${tab}`).dataset.count;
  }
}

/** Asks whether anything has changed and, if so, draws the view again. */
async function check() {
  const trouble = element("#trouble");
  const before = known;
  try {
    const now = known = await askAfresh("edition", { texts: before !== undefined && before.files <= mostForAhead });
    const recovered = !trouble.hidden;
    trouble.hidden = true;
    element("#repository").textContent = now.name;
    if (recovered || now.state !== before?.state || now.head !== before.head || (before.texts && now.texts !== before.texts)) {
      forgetAnswers();
      const drawn = redraw();
      counting = counting.then(() => drawn).then(() => countTabs(now));
    }
  } catch (error) {
    trouble.textContent = `This page may be out of date: ${messageOf(error)}`;
    trouble.hidden = false;
  }
}

// Where the system has no file events a check walks the tree, so a slow one makes them rarer.
async function follow() {
  const start = performance.now();
  if (!document.hidden || !known) await check();
  setTimeout(follow, Math.min(700 + 4 * (performance.now() - start), 5000));
}

history.scrollRestoration = "manual";
history.replaceState(null, "", `/${location.hash}`); // the cookie has taken the place of the token
addEventListener("hashchange", redraw);
addEventListener("redraw", redraw);
let [resizing, drawnWidth] = [0, innerWidth];
addEventListener("resize", () => { // pictures are laid out for a width
  clearTimeout(resizing);
  resizing = window.setTimeout(() => {
    if (drawnWidth !== innerWidth) redraw();
    drawnWidth = innerWidth;
  }, 200);
});
listen(whenShown);
follow();
