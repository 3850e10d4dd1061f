// The list of routes, and of the other entrypoints.

import { nodeAddress, shortName, words } from "./names.js";
import { filterBar, heading, listCard, row, tag } from "./parts.js";
import { later } from "./state.js";

/** @param {URLSearchParams} params */
export function routeArguments(params) {
  return { query: params.get("q") ?? "", without: params.get("without") ?? "", limit: 100 };
}

/**
 * @param {URLSearchParams} params
 * @returns {Promise<import("./types.js").View>}
 */
export async function routesView(params) {
  return {
    title: "Routes",
    parts: [
      heading([], "Routes", "Where outside input arrives, the most exposed first: routes, commands, jobs and consumers."),
      filterBar("routes", params, { q: "Words or a path", without: "Not behind, such as login_required" }, "Filter"),
      later("Entrypoints", () => listCard("Entrypoints", "attack_surface", routeArguments(params), routeRow, "None was found.")),
    ],
  };
}

/** @param {import("./types.js").Route} route */
export function routeRow({ node_id: id, kind, trust_level: trust, description, location: at, attributes: { method, path } = {} }) {
  return row({
    href: nodeAddress(id, at.file_path), before: tag(method || words(kind), method ? "entry fixed" : "fixed"), name: path || description,
    tags: trust !== "untrusted_external" && tag(words(trust)), place: `${at.file_path} · ${shortName(id, at.file_path)}`,
  });
}
