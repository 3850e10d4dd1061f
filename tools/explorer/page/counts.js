// The count on each tab. To ask for it also readies the answer of that view.

import { abandon, ahead, ask } from "./api.js";
import { changeArguments } from "./change.js";
import { element } from "./dom.js";
import { findingArguments } from "./findings.js";
import { flowArguments } from "./flows.js";
import { number } from "./names.js";
import { routeArguments } from "./routes.js";

/** @import {Edition} from "./types.js" */

/** How long a count may take, in milliseconds. A tab that takes longer is not counted again. */
const limit = 10_000;
/** @type {Set<string>} */
const tooSlow = new Set();

/**
 * @param {Edition} edition
 * @param {() => boolean} isPresent
 */
export async function countTabs(edition, isPresent) {
  /** @type {[string, string, () => Promise<number>][]} */
  const counters = [
    ["routes", "attack_surface", async () => (await ask("attack_surface", routeArguments(new URLSearchParams()), ahead)).total],
    ["findings", "findings", async () => (await ask("findings", findingArguments, ahead)).total],
    ["change", "change_impact", async () => (edition.head ? (await ask("change_impact", changeArguments(), ahead)).counts.changed : 0)],
    ["flows", "taint_flows", async () => (await ask("taint_flows", flowArguments(), ahead)).total],
  ];
  for (const [tab, tool, counter] of counters) {
    if (!isPresent()) return;
    const { dataset } = element(`#tab-${tab}`);
    if (edition.works_ahead && edition.preparing.includes(tool)) {
      dataset.count = "…";
      continue;
    }
    const timer = setTimeout(() => {
      tooSlow.add(tab);
      abandon((asker) => asker === ahead);
    }, limit);
    // A view reports its own fault.
    const total = tab === "routes" || (edition.works_ahead && !tooSlow.has(tab)) ? await counter().catch(() => 0) : 0;
    clearTimeout(timer);
    if (total) dataset.count = number(total);
    else delete dataset.count;
  }
}
