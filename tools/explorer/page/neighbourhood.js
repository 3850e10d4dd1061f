// The picture of what leads to a declaration, and what it leads to.

import { baseName, count, isFile, number, rowAddress, rowName } from "./names.js";
import { pictureCard } from "./picture.js";

/** @import {Arrow, Box} from "./picture.js" */
/** @import {Call, Declaration, List, Member, Row} from "./types.js" */

/** The most boxes on one side. */
const most = 6;

/**
 * @param {Member} node
 * @param {Declaration} about
 * @param {List<Row & Partial<Call>>} users Its callers, or what uses it if it cannot be called.
 * @param {List<Call>} [callees]
 */
export function neighbourhood(node, { entrypoints = [], dangerous = [], bases = [] }, users, callees) {
  const called = callees?.result ?? [];
  /** @type {(Row & Partial<Call>)[]} */
  const used = callees ? called.filter((call) => call.kind !== "proxy" || dangerous.includes(call.id)) : bases;
  /** @type {(row: Row) => number} */
  const weight = ({ location: at }) => (at?.file_path ? at.end_line - at.start_line : Number.MAX_SAFE_INTEGER);
  /** @type {(row: Row & Partial<Call>) => Box & {dashed: boolean}} */
  const boxOf = (row) => {
    const file = row.location?.file_path ?? "";
    const isElsewhere = file && file !== node.location?.file_path;
    const where = isFile(row) ? baseName(file.slice(0, Math.max(file.lastIndexOf("/"), 0))) + "/" : baseName(file);
    return {
      label: rowName(row), details: isElsewhere ? [where] : [], href: rowAddress(row), hint: `${row.id}\n${file}`.trim(),
      role: dangerous.includes(row.id) ? "sink" : row.kind === "proxy" || row.test ? "outside" : undefined, dashed: row.confidence === "inferred",
    };
  };
  /** @type {Box[]} */
  const routes = entrypoints.slice(0, 1).map((label) => ({
    label, details: entrypoints.length > 1 ? [`and ${entrypoints.length - 1} more`] : [], role: "entry", hint: entrypoints.join("\n"),
  }));
  const before = folded([...routes, ...users.result.map(boxOf)], routes.length + users.total);
  // Where not all fit, sinks and long functions stay, and accessors go.
  const after = folded((used.length > most ? used.toSorted((a, b) => weight(b) - weight(a)) : used).map(boxOf), used.length);
  if (!before.length && !after.length) return false;

  const boxes = [/** @type {Box} */ ({ label: rowName(node), role: "focus" }), ...before, ...after];
  /** @type {Arrow[]} */
  const arrows = [...before, ...after].map(({ dashed }, i) => (i < before.length ? { from: i + 1, to: 0, dashed } : { from: 0, to: i + 1, dashed }));
  const hidden = callees ? callees.total - used.length : 0;
  const notes = hidden > 0 ? [`Left out: ${count(hidden, callees?.next_cursor ? "other callee" : "library function")}.`] : [];
  const legend = arrows.some((arrow) => arrow.dashed) ? ["A dashed arrow is inferred."] : [];
  const title = callees || node.kind === "proxy" ? `Calls around ${rowName(node)}` : `What uses ${rowName(node)}${after.length ? ", and its bases" : ""}`;
  return pictureCard({ title, notes, legend, direction: innerWidth > 600 ? "LR" : "TB", flat: innerWidth > 600, boxes, arrows });
}

/**
 * @param {(Box & {dashed?: boolean})[]} boxes
 * @param {number} total
 * @returns {(Box & {dashed?: boolean})[]}
 */
function folded(boxes, total) {
  const room = innerWidth > 600 ? most : most / 2;
  return total <= Math.min(room, boxes.length) ? boxes : [...boxes.slice(0, room - 1), { label: `${number(total - Math.min(room - 1, boxes.length))} more`, role: "more" }];
}
