// Highlighted source, in which each resolved name is a link.

import { ask } from "./api.js";
import { html } from "./dom.js";
import { address, folderAddress, nodeAddress, number } from "./names.js";
import { warnings } from "./parts.js";
import { moreButton, timesOpened } from "./state.js";

/** @import {Child} from "./dom.js" */
/** @import {Token} from "./types.js" */

/** How many lines are asked for at once. */
const stretch = 300;

/**
 * @typedef {object} Excerpt
 * @property {string} path
 * @property {number} [first] Without one it starts with the file; with one, at the comment above.
 * @property {number} [last]
 * @property {number} [line] The one to look at.
 * @property {number} [around] How many lines to show on each side of that, until more are asked for.
 * @property {Map<number, string>} [marks] The class of some other lines.
 * @property {Child} [tools]
 */

/** @param {Excerpt} excerpt */
export async function sourceCard({ path, first = 1, last = Infinity, line = 0, around = stretch / 2, marks, tools }) {
  const middle = Math.min(Math.max(line, first), last);
  const near = Math.max(first, middle - around);
  const from = Math.max(first, near - timesOpened("above") * stretch);
  const to = Math.min(last, near + 2 * around + timesOpened("below") * stretch);
  const asked = [];
  for (let start = from; start <= to; start += stretch + 1) {
    asked.push(ask("source", { path, first: start, last: Math.min(to, start + stretch), doc: start === first }));
  }
  const pieces = await Promise.all(asked);
  const lines = new Map(pieces.flatMap((piece) => piece.lines.map((tokens, i) => [piece.first + i, tokens])));
  const below = Math.min(last, pieces[0].total) - to;
  const whole = address("file", { path, line: line || (first > 1 && first) });
  return html("section", { class: "card", "aria-label": "Source" },
    html("div", { class: "head" }, html("h2", {}, path),
      html("div", { class: "tools" }, tools, !location.hash.startsWith("#/file") && html("a", { class: "button", href: whole }, "Whole file"))),
    from > first && moreButton("above", `Show earlier lines (${number(from - first)})`),
    html("div", { class: "code" }, [...lines].map(([n, tokens]) =>
      html("div", { class: `line ${n === line ? "current" : (marks?.get(n) ?? "")}`, "data-line": n }, html("code", {}, tokens.map(showToken))))),
    below > 0 && moreButton("below", `Show later lines (${number(below)})`),
    warnings({ warnings: [...new Set(pieces.flatMap((piece) => piece.warnings ?? []))] }));
}

/** @param {Token} token */
function showToken({ text, class: look, targets, remark }) {
  if (!targets) return look ? html("span", { class: look, title: remark }, visible(text)) : visible(text);
  const [{ id, kind, file }] = targets;
  const title = [...targets.map((target) => target.id.replace(/^proxy\.external:/, "")), remark ?? ""].join("\n").trim();
  return html("a", { class: kind === "proxy" ? `${look} outside` : look, href: kind === "folder" ? folderAddress(id) : nodeAddress(id, file), title }, text);
}

/**
 * Spells out the characters that reorder text, with which code could read otherwise than it runs.
 * @param {string} text
 */
function visible(text) {
  return text.split(/([\u202a-\u202e\u2066-\u2069])/).map((piece, i) =>
    i % 2 ? html("span", { class: "control" }, `U+${piece.charCodeAt(0).toString(16).toUpperCase()}`) : piece);
}
