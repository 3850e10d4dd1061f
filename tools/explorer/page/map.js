// The map of the repository, or of one folder.

import { ask } from "./api.js";
import { html } from "./dom.js";
import { address, baseName, count, folderAddress, number } from "./names.js";
import { card, clipped, columns, foldersAbove, heading, nodeRow, remark, repositoryName, row, sign, tag, warnings } from "./parts.js";
import { pictureCard } from "./picture.js";
import { later } from "./state.js";

/** @import {Folder, Neighbour, Part, Used, View} from "./types.js" */

/**
 * @param {URLSearchParams} params
 * @returns {Promise<View>}
 */
export async function mapView(params) {
  const folder = await ask("folder", { path: params.get("path") ?? "" });
  const { path, files, test_files: tests, lines, entrypoints, sinks } = folder.whole;
  const title = path ? `${baseName(path)}/` : repositoryName();
  /** @type {(part: Part) => string} */
  const nameOf = (part) => part.path.slice(path ? path.length + 1 : 0) + (part.is_file ? "" : "/");
  const entries = folder.entries.toSorted((a, b) => Number(isTest(a)) - Number(isTest(b)));
  const contents = card("Contents", entries.length, clipped("contents", entries, 40, (part) => row({
    href: partAddress(part), before: sign(part.is_file ? "file" : "folder"), name: nameOf(part),
    tags: [isTest(part) && tag("test"), part.entrypoints && tag(count(part.entrypoints, "entrypoint"), "entry"), part.sinks && tag(count(part.sinks, "sink"), "sink")],
    place: (part.is_file ? "" : `${count(part.files, "file")}, `) + count(part.lines, "line"),
  })), warnings(folder));
  const facts = [`${count(files, "file")}${tests ? ` (${number(tests)} of tests)` : ""}, ${count(lines, "line")}`,
    entrypoints && tag(count(entrypoints, "entrypoint"), "entry"), sinks && tag(count(sinks, "sink"), "sink")];
  const side = path ? [neighbours("Uses", folder.uses), neighbours("Used by", folder.used_by)] : [later("Where to start", startingPoints)];
  return {
    title: path ? `${path}/` : "Map",
    parts: [heading(path ? foldersAbove(path) : [], title, facts), columns([folder.arrows.length > 0 && folderPicture(folder, nameOf), contents], side)],
  };
}

/** @param {Part} part */
function isTest(part) {
  return part.test_files === part.files;
}

/** @param {Part} part */
function partAddress(part) {
  return part.is_file ? address("file", { path: part.path }) : folderAddress(part.path);
}

/**
 * @param {Folder} folder
 * @param {(part: Part) => string} nameOf
 */
function folderPicture({ whole, boxes, arrows, all_boxes: allBoxes, all_arrows: allArrows }, nameOf) {
  const notes = ["An arrow counts the calls, references and imports of what it points to."];
  if (boxes.length < allBoxes) notes.push(`These are the main ${boxes.length} of ${number(allBoxes)} parts.`);
  if (arrows.length < allArrows) notes.push(`Left out: ${count(allArrows - arrows.length, "lighter arrow")}.`);
  if (whole.test_files && !isTest(whole)) notes.push("Tests are not drawn.");
  return pictureCard({
    title: `What uses what in ${whole.path || repositoryName()}`, notes, direction: "TB",
    legend: boxes.some((part) => part.entrypoints) ? ["A green box has entrypoints."] : [],
    boxes: boxes.map((part) => ({
      ...labelOf(part, nameOf(part)), href: partAddress(part), role: part.entrypoints ? "entry" : undefined,
      hint: `${part.path}\n${count(part.files, "file")}, ${count(part.lines, "line")}, ${count(part.entrypoints, "entrypoint")}, ${count(part.sinks, "sink")}`,
    })),
    arrows: arrows.map((arrow) => ({ ...arrow, label: number(arrow.weight) })),
  });
}

/**
 * Keeps a box narrow: its own name is the label, and the folders above that go below.
 * @param {Part} part
 * @param {string} name
 */
function labelOf(part, name) {
  const own = baseName(part.path) + (part.is_file ? "" : "/");
  const size = part.is_file ? count(part.lines, "line") : count(part.files, "file");
  return { label: part.loose ? `${own}*` : own, details: [name === own ? size : `in ${name.slice(0, -own.length)}`] };
}

/**
 * @param {string} title
 * @param {Neighbour[]} folders
 */
function neighbours(title, folders) {
  return card(`${title}, most first`, undefined, folders.length
    ? html("ul", {}, folders.map(({ path, weight }) => row({ href: folderAddress(path), before: sign("folder"), name: `${path}/`, place: number(weight) })))
    : remark("No other folder that is known."));
}

async function startingPoints() {
  const summary = await ask("graph_summary");
  const { starts, types, functions, frameworks, libraries } = summary.map;
  const { call_sites: calls, unresolved } = summary.call_resolution;
  /** @type {(title: string, nodes: Used[]) => HTMLElement | false} */
  const list = (title, nodes) => nodes.length > 0 && card(title, undefined,
    html("ul", {}, nodes.map((node) => nodeRow(node, { place: node.used_by_files ? `${baseName(node.location?.file_path ?? "")} · in ${count(node.used_by_files, "file")}` : undefined }))));
  return [
    list("Programs start at", starts), list("Most used types", types), list("Most used functions", functions),
    card("Built on", undefined,
      html("div", { class: "chips" }, summary.languages.map((name) => tag(name, "accent")), frameworks.map(({ name }) => tag(name, "entry")), libraries.map(({ name }) => tag(name))),
      remark(`${number(unresolved)} of ${count(calls, "call")} could not be resolved. `,
        `The scan skipped ${count(summary.skipped_files.total, "path")}, and met trouble at ${count(summary.parse_diagnostics.total, "place")}.`),
      warnings(summary)),
  ];
}
