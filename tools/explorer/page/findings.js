// The list of findings and audit notes.

import { html } from "./dom.js";
import { flowAddress } from "./flows.js";
import { count, shortName, words } from "./names.js";
import { heading, listCard, nodeRow, row, said, tag } from "./parts.js";
import { later } from "./state.js";

/** @import {Note, Noted, View} from "./types.js" */

export const findingArguments = { limit: 50 };

/** @returns {Promise<View>} */
export async function findingsView() {
  return {
    title: "Findings",
    parts: [
      heading([], "Findings", "What agents and imported reports say of the code, with what outside input reaches first."),
      later("Findings", () => listCard("Declarations with findings", "findings", findingArguments, findingRow, "There are none.")),
    ],
  };
}

/** @param {Note} note */
export function noteLine({ kind, description, source, line, resolved, code_changed: changed, origin }) {
  const remarks = [source, line && `line ${line}`, origin && `from ${origin}`, changed && "the code has changed since"].filter(Boolean);
  return html("span", { class: "said note" },
    tag(resolved ? "resolved" : words(kind), resolved ? "" : kind === "finding" ? "sink" : "accent"),
    html("bdi", {}, description), html("span", { class: "muted" }, ` — ${remarks.join(", ")}`));
}

/** @param {Noted} node */
function findingRow(node) {
  const below = [node.findings.map(noteLine), node.unlisted && said(`and ${count(node.unlisted, "other")}`)];
  const path = node.location?.file_path ?? "";
  if (node.orphaned) return row({ name: shortName(node.id), tags: tag("no longer there", "warn"), place: path, below });
  const flows = new Map(node.findings.flatMap(({ flow }) => (flow ? [[flow.id, flow.class]] : [])));
  return [
    nodeRow(node, { line: node.findings[0]?.line, tags: node.tainted && tag("input reaches it", "warn"), below }),
    [...flows].map(([id, name]) => row({ href: flowAddress(id, path), nested: true, before: tag(name, "sink"), name: "Follow the flow that reaches it" })),
  ];
}
