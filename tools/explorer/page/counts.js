// The count on each tab. To ask for it also readies the answer of that view.

import { abandon, ahead, ask } from "./api.js";
import { changeArguments } from "./change.js";
import { element } from "./dom.js";
import { findingArguments } from "./findings.js";
import { flowArguments } from "./flows.js";
import { number } from "./names.js";
import { routeArguments } from "./routes.js";

/** @import {Edition} from "./types.js" */

/** How long a count may take, in milliseconds. After one that takes longer, only routes are counted. */
const limit = 10_000;
let isTooSlow = false;

/**
 * Says whether costly things are worked out before they are asked for.
 * @param {Edition} edition
 */
export function worksAhead({ files }) {
  return files <= 20_000;
}

/**
 * @param {Edition} edition
 * @param {() => boolean} isPresent
 */
export async function countTabs(edition, isPresent) {
  /** @type {Record<string, () => Promise<number>>} */
  const counters = {
    routes: async () => (await ask("attack_surface", routeArguments(new URLSearchParams()), ahead)).total,
    findings: async () => (await ask("findings", findingArguments, ahead)).total,
    flows: async () => (await ask("taint_flows", flowArguments(), ahead)).total,
    change: async () => (edition.head ? (await ask("change_impact", changeArguments(), ahead)).counts.changed : 0),
  };
  for (const [tab, counter] of Object.entries(counters)) {
    if (!isPresent()) return;
    const timer = setTimeout(() => {
      isTooSlow = true;
      abandon((asker) => asker === ahead);
    }, limit);
    // A view reports its own fault.
    const total = tab === "routes" || (worksAhead(edition) && !isTooSlow) ? await counter().catch(() => 0) : 0;
    clearTimeout(timer);
    if (total) element(`#tab-${tab}`).dataset.count = number(total);
    else delete element(`#tab-${tab}`).dataset.count;
    if (tab === "routes" && worksAhead(edition)) await ask("search_code", { query: "main", limit: 1 }, ahead).catch(() => {}); // builds its index
  }
}
