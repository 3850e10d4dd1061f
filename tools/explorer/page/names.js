// How things are named, and the address of each view.

/** @import {Arguments, Row} from "./types.js" */

/**
 * @param {string} view
 * @param {Arguments} params
 */
export function address(view, params = {}) {
  const query = Object.entries(params)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value)).replace(/%2F|%3A/g, decodeURIComponent)}`);
  return `#/${view}${query.length ? "?" : ""}${query.join("&")}`;
}

/** @param {string} path */
export function folderAddress(path) {
  return path && path !== "." ? address("folder", { path }) : "#/";
}

/**
 * A module's id may also name a function, so it is shown by its file.
 * @param {string} id
 * @param {string} [file]
 * @param {number} [line]
 */
export function nodeAddress(id, file, line) {
  return file && !id.includes(":") ? address("file", { path: file, line }) : address("node", { name: id, line });
}

/**
 * @param {Row} row
 * @param {number} [line]
 */
export function rowAddress(row, line) {
  const path = row.location?.file_path;
  return isFile(row) ? address("file", { path, line }) : nodeAddress(row.id, path, line);
}

/** @param {Row} row */
export function isFile(row) {
  return Boolean(row.location?.file_path) && (row.kind === "module" || row.kind === "file");
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Returns an id without its module.
 * @param {string} id
 * @param {string} [file]
 */
export function shortName(id, file) {
  return id.includes(":") ? id.slice(id.indexOf(":") + 1) : baseName(file ?? id);
}

/** @param {Row} row */
export function rowName(row) {
  return isFile(row) ? baseName(row.location?.file_path ?? "") : shortName(row.id);
}

/**
 * Says which colour a kind of node has.
 * @param {string} kind
 */
export function family(kind) {
  if (["function", "method", "proxy"].includes(kind)) return "function";
  if (["field", "constant", "variable", "state_variable"].includes(kind)) return "value";
  return ["module", "file", "folder", "namespace"].includes(kind) ? "folder" : "type";
}

/**
 * Cuts the routes of one handler, as a tool lists them, to the first.
 * @param {string} routes
 */
export function firstRoute(routes) {
  return routes.replace(/, [A-Z]+ .*/s, ", …");
}

/** @param {number} n */
export function number(n) {
  return n.toLocaleString("en");
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {string} key */
export function words(key) {
  return key.replaceAll("_", " ");
}
