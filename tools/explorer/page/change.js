// The present change: what differs from a git revision, and what that touches.

import { ask } from "./api.js";
import { flowRow } from "./flows.js";
import { count, firstRoute, nodeAddress, number, rowAddress, rowName, shortName } from "./names.js";
import { card, clipped, columns, fileRow, filterBar, heading, nodeRow, quote, remark, row, said, sign, tag, warnings } from "./parts.js";
import { pictureCard } from "./picture.js";
import { later, moreButton, timesOpened } from "./state.js";

/** @import {Child} from "./dom.js" */
/** @import {Arrow, Box} from "./picture.js" */
/** @import {Affected, Changed, Impact, View} from "./types.js" */

/** @param {string} base */
export function changeArguments(base = "") {
  return { base, limit: 2000 };
}

/**
 * @param {URLSearchParams} params
 * @returns {Promise<View>}
 */
export async function changeView(params) {
  const base = params.get("base") ?? "";
  const body = later("Change", async () => {
    if (!(await ask("edition")).head && !base) return card("Change", undefined, remark("This folder has no git commit to compare with."));
    const pages = [await ask("change_impact", changeArguments(base))];
    for (let cursor = pages[0].next_cursor; cursor && pages.length < 3 * (1 + timesOpened("pages")); cursor = pages.at(-1)?.next_cursor) {
      pages.push(await ask("change_impact", { ...changeArguments(base), cursor }));
    }
    return impactCards(pages, base || "HEAD");
  }, "The first comparison scans the revision, and follows the data on both sides if they differ.");
  return {
    title: "Change",
    parts: [
      heading([], "Change", `What differs from ${base || "HEAD"}, what that breaks, and what leads to it.`),
      filterBar("change", params, { base: "A revision, such as main...HEAD" }, "Compare"), body,
    ],
  };
}

const looks = new Map([["added", "entry"], ["removed", "sink"], ["modified", "warn"]]);

/** @param {string} how */
function changeTag(how) {
  return tag(how, looks.get(how));
}

/** @param {Changed} node */
function changedRow(node) {
  const remarks = [node.changes?.join(", "), node.moved_to && `moved to ${node.moved_to}`, node.moved_from && `moved from ${node.moved_from}`].filter(Boolean);
  const more = { tags: changeTag(node.change), below: remarks.length > 0 && said(remarks.join("; ")) };
  return node.change === "removed" ? row({ ...more, before: sign(node.kind), name: rowName(node), place: node.location?.file_path }) : nodeRow(node, more);
}

/** @param {Affected} node */
function entryName(node) {
  return node.entrypoint ? firstRoute(node.entrypoint.routes) : rowName(node);
}

/** @param {{distance: number, reaches: string}} affected */
function wayOf({ distance, reaches }) {
  return distance ? `${count(distance, "hop")} to ${shortName(reaches)}` : "changed itself";
}

/**
 * @param {Impact[]} pages
 * @param {string} base
 */
function impactCards(pages, base) {
  const [{ counts, total, base_commit: commit }] = pages;
  const last = pages[pages.length - 1];
  if (!total) return card("No change", undefined, remark(`No code differs from ${base} (${commit.slice(0, 12)}).`), warnings(last));
  /**
   * @template T
   * @param {string} title
   * @param {string} key
   * @param {(page: Impact) => T[] | undefined} pick
   * @param {(item: T) => Child} show
   */
  const section = (title, key, pick, show) => {
    const items = pages.flatMap((page) => pick(page) ?? []);
    const all = counts[key] ?? items.length;
    return all > 0 && card(title, all, clipped(key, items, 10, show), items.length < all && moreButton("pages", `Load more (${number(all - items.length)} left)`));
  };
  /** @type {(file: import("./types.js").ChangedFile) => Child} */
  const changedFile = (file) => fileRow(file, changeTag(file.change));
  const main = [
    changePicture(pages.flatMap((page) => page.changed ?? []), pages.flatMap((page) => page.entrypoints ?? []), counts, base),
    section("Broken", "broken", (page) => page.broken, (place) => row({
      href: nodeAddress(place.id, place.file_path, place.line), name: place.reason, tags: !place.sure && tag("maybe", "warn"),
      place: `${place.file_path}:${place.line}`, below: quote(place.text),
    })),
    section("New flows", "new_flows", (page) => page.new_flows, flowRow),
    section("New paths to sinks", "new_sink_paths", (page) => page.new_sink_paths, ({ path, entrypoint, sinks: [sink] }) => row({
      href: nodeAddress(path[path.length - 1], sink.file_path, sink.line), before: tag(sink.class, "sink fixed"), name: entrypoint ? firstRoute(entrypoint.routes) : shortName(path[0]),
      place: `${sink.file_path}:${sink.line}`, below: [quote(sink.text), said(path.map((id) => shortName(id)).join(" → "))],
    })),
    section("Changed", "changed", (page) => page.changed, changedRow),
    ["added", "modified", "removed", "moved"].map((how) => section(`Entrypoints ${how}`, `entrypoint_changes.${how}`, (page) => page.entrypoint_changes?.[how],
      ({ node_id: id, description }) => row({ href: how === "removed" ? undefined : nodeAddress(id), name: description ?? shortName(id), place: id }))),
    section("Changed, but not read", "unread", (page) => page.unread, (file) => fileRow(file, tag(file.reason, "warn"))),
    section("Configuration", "configuration", (page) => page.configuration, changedFile),
    section("Changed outside the graph", "uncovered", (page) => page.uncovered, changedFile),
    last.warnings && card("Not known", undefined, warnings(last)),
  ];
  return columns(main, [
    section("Entrypoints affected", "entrypoints", (page) => page.entrypoints, (node) =>
      row({ href: rowAddress(node), name: entryName(node), place: rowName(node), below: said(wayOf(node)) })),
    section("Tests to run first", "test_files", (page) => page.test_files, (file) => fileRow(file)),
    section("Direct callers", "callers", (page) => page.callers, (node) => nodeRow(node, { below: said(wayOf(node)) })),
  ]);
}

/**
 * Draws the changed code, and the entrypoints above it.
 * @param {Changed[]} changed
 * @param {Affected[]} entrypoints
 * @param {Record<string, number>} counts
 * @param {string} base
 */
function changePicture(changed, entrypoints, counts, base) {
  const most = 7;
  /** @type {(node: Changed) => Affected[]} */
  const above = (node) => entrypoints.filter(({ reaches, distance, id }) => (distance ? reaches : id) === node.id);
  const shown = changed.filter((node) => above(node).length).slice(0, most);
  /** @type {Box[]} */
  const boxes = shown.map((node) => ({ label: rowName(node), details: [node.change], role: "focus", href: node.change === "removed" ? undefined : rowAddress(node) }));
  /** @type {Arrow[]} */
  const arrows = [];
  shown.forEach((node, to) => {
    for (const entry of above(node).slice(0, Math.floor(most / shown.length))) {
      arrows.push({ from: boxes.length, to, label: entry.distance ? count(entry.distance, "hop") : undefined });
      boxes.push({ label: entryName(entry), details: [rowName(entry)], role: "entry", href: rowAddress(entry), hint: entry.entrypoint?.routes });
    }
  });
  const notes = [`Shown: ${shown.length} of ${count(counts.changed, "changed definition")}, and ${arrows.length} of ${count(counts.entrypoints, "entrypoint")}. Each points to its nearest change.`];
  return shown.length > 0 && pictureCard({ title: `Entrypoints above the change since ${base}`, notes, direction: "LR", boxes, arrows });
}
