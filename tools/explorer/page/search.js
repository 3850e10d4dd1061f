// What the search box finds: names, routes and words.

import { ask } from "./api.js";
import { html } from "./dom.js";
import { address } from "./names.js";
import { card, clipped, heading, listCard, nodeRow, quote, remark, row, sign, warnings } from "./parts.js";
import { routeRow } from "./routes.js";
import { later, timesOpened } from "./state.js";

/**
 * @param {URLSearchParams} params
 * @returns {Promise<import("./types.js").View>}
 */
export async function searchView(params) {
  const query = params.get("q")?.trim() ?? "";
  if (!query) return { title: "Search", parts: [heading([], "Search", 'Type part of a name, a route, path:line, some words or a "quoted phrase".')] };

  const wordsCard = later("Words", () => listCard("Words", "search_code", { query, limit: 12 },
    (match) => nodeRow(match, { line: match.line, below: quote(match.text) }), "No text outside tests has these words."));
  // What a tool refuses as a name may still be words.
  const [names, routes, place] = await Promise.all([namesCard, routesCard, placeCard].map((find) => find(query).catch(() => undefined)));
  return {
    title: query,
    parts: [heading([], `Search: ${query}`), place, /(^|\s)\//.test(query) ? [routes, names] : [names, routes], !place && !names && !routes && remark("No name or route matches."), wordsCard],
  };
}

/** @param {string} query */
async function namesCard(query) {
  const answer = await ask("search_nodes", { query, limit: 100 });
  const { total, result } = answer;
  const isUnfolded = timesOpened("names") > 0 && total > result.length;
  return total > 0 && card("Names", total,
    clipped("names", result.toSorted((a, b) => Number(a.test ?? 0) - Number(b.test ?? 0)), 8, (node) => nodeRow(node)),
    isUnfolded && remark(`These are the best ${result.length}. Type more of the name for the others.`), warnings(answer));
}

/** @param {string} query */
async function routesCard(query) {
  const args = { query, limit: 5 };
  return (await ask("attack_surface", args)).total > 0 && listCard("Routes", "attack_surface", args, routeRow, "");
}

/**
 * Finds a file, or a line of one, as an agent or a stack trace cites it.
 * @param {string} query
 */
async function placeCard(query) {
  const [, name, line] = query.match(/^(\S+\.\w+)(?::(\d+)\S*)?$/) ?? [];
  const node = name && (await ask("declaration", { name })).node;
  if (!node || node.kind !== "module") return false;
  const path = node.location.file_path;
  return card("File", undefined, html("ul", {}, row({ href: address("file", { path, line }), before: sign("file"), name: line ? `${path}:${line}` : path })));
}
