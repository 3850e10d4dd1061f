// The parts that views are made of: headings, cards, rows and lists.

import { ask } from "./api.js";
import { html } from "./dom.js";
import { address, baseName, family, folderAddress, isFile, number, rowAddress, rowName } from "./names.js";
import { moreButton, timesOpened } from "./state.js";

/** @import {Child} from "./dom.js" */
/** @import {Answer, Answers, Arguments, Lists, Row} from "./types.js" */

/** How many rows each request for more adds. */
const moreRows = 100;

/**
 * @param {{label: string, href: string}[]} above The last is where the key u leads.
 * @param {string} title
 * @param {Child[]} facts
 */
export function heading(above, title, ...facts) {
  const crumbs = above.map(({ label, href }, i) => [
    html("a", { href, rel: i === above.length - 1 && "up" }, label),
    html("span", { "aria-hidden": "true" }, "/"),
  ]);
  return html("div", { class: "heading" },
    crumbs.length && html("nav", { class: "crumbs", "aria-label": "Above" }, crumbs),
    html("h1", {}, title),
    html("div", { class: "facts" }, facts));
}

export function repositoryName() {
  return document.getElementById("repository")?.textContent ?? "";
}

/**
 * Returns the crumbs of the folders that hold a path.
 * @param {string} path
 */
export function foldersAbove(path) {
  const names = path.split("/");
  return names.map((_, i) => ({ label: i ? names[i - 1] : repositoryName(), href: folderAddress(names.slice(0, i).join("/")) }));
}

/**
 * @param {Child[]} main
 * @param {Child[]} side
 * @param {boolean} sideFirst Where there is room for one column only.
 */
export function columns(main, side, sideFirst = false) {
  return html("div", { class: sideFirst ? "columns side-first" : "columns" }, html("div", { class: "stack" }, main), html("div", { class: "stack" }, side));
}

/**
 * @param {string} title
 * @param {number | undefined} total
 * @param {Child[]} body
 */
export function card(title, total, ...body) {
  return html("section", { class: "card", "aria-label": title },
    html("div", { class: "head" }, html("h2", {}, title, total !== undefined && html("span", { class: "count" }, number(total)))), body);
}

/**
 * @param {string} text
 * @param {string} look
 * @param {string} [href]
 */
export function tag(text, look = "", href) {
  return html(href ? "a" : "span", { class: `tag ${look}`, href }, text);
}

/** @param {Child[]} text */
export function remark(...text) {
  return html("p", { class: "remark" }, text);
}

/** @param {Answer} answer */
export function warnings(answer) {
  return (answer.warnings ?? []).map((text) => html("p", { class: "remark warning" }, text));
}

/** @param {string | undefined} text */
export function quote(text) {
  return text && html("code", { class: "quote" }, text);
}

/** @param {Child[]} text */
export function said(...text) {
  return html("span", { class: "said" }, text);
}

const signs = new Map([["folder", "/"], ["module", "≡"], ["file", "≡"], ["proxy", "↗"], ["field", "."]]);

/** @param {string} kind */
export function sign(kind) {
  return html("span", { class: `sign ${family(kind)}`, title: kind === "proxy" ? "library" : kind, "aria-hidden": "true" }, signs.get(kind) ?? kind[0]);
}

/**
 * @param {{href?: string, before?: Child, name: string, tags?: Child, place?: string, below?: Child, nested?: boolean, current?: boolean}} row
 */
export function row({ href, before, name, tags, place, below, nested, current }) {
  return html("li", {}, html(href ? "a" : "div", { class: nested ? "row nested" : "row", href, "aria-current": current && "step" },
    html("span", { class: "top" }, before, html("span", { class: "name", title: name.length > 24 && name }, name), tags,
      place && html("span", { class: "place", title: place }, html("bdi", { dir: "ltr" }, place))),
    below));
}

/**
 * @param {Row} node
 * @param {{line?: number, tags?: Child, below?: Child, place?: string}} more The line is one of the node's.
 */
export function nodeRow(node, { line, tags, below, place } = {}) {
  const at = node.location;
  const shownLine = line ?? (isFile(node) ? 0 : at?.start_line);
  return row({
    href: rowAddress(node, line), before: sign(node.kind), name: rowName(node), tags: [tags, node.test && tag("test")], below,
    place: place ?? (at?.file_path && at.file_path + (shownLine ? `:${shownLine}` : "")),
  });
}

/**
 * @param {{file_path: string, line?: number, text?: string}} site
 * @param {Child} [tags]
 */
export function fileRow({ file_path: path, line, text }, tags) {
  return row({ href: address("file", { path, line }), before: sign("file"), name: baseName(path), tags, place: line ? `${path}:${line}` : path, below: quote(text) });
}

/**
 * Lists the first few of some items, with a button for more.
 * @template T
 * @param {string} part
 * @param {T[]} items
 * @param {number} first
 * @param {(item: T, i: number) => Child} show
 */
export function clipped(part, items, first, show) {
  const room = first + timesOpened(part) * moreRows;
  const shown = items.length <= room + 2 ? items : items.slice(0, room);
  return [
    shown.length && html("ul", {}, shown.map(show)),
    shown.length < items.length && moreButton(part, `Show more (${number(items.length - shown.length)} left)`),
  ];
}

/**
 * Makes the card of a tool's list, with as many pages as the reader has asked for.
 * @template {keyof Lists} T
 * @param {string} title
 * @param {T} tool
 * @param {Arguments} args
 * @param {(item: Answers[T]["result"][number]) => Child} show
 * @param {string} none What to say if there are no rows.
 * @param {{after?: (first: Answers[T]) => Child, few?: number}} more Few is how many rows of the first page it starts with.
 */
export async function listCard(title, tool, args, show, none, { after, few } = {}) {
  const first = await ask(tool, args);
  /** @type {Answers[T]["result"][number][]} */
  const items = first.result.slice(0, timesOpened(title) ? undefined : few);
  let last = first;
  for (let i = timesOpened(title); i > 0 && last.next_cursor; i--) {
    last = await ask(tool, { ...args, limit: moreRows, cursor: last.next_cursor });
    items.push(...last.result);
  }
  return card(title, first.total,
    items.length ? html("ul", {}, items.map(show)) : remark(none),
    items.length < first.total && moreButton(title, `Show more (${number(first.total - items.length)} left)`),
    after?.(first), warnings(last));
}

/**
 * Makes a form whose fields are the parameters of a view.
 * @param {string} view
 * @param {URLSearchParams} params
 * @param {Record<string, string>} fields The hint of each.
 * @param {string} action
 */
export function filterBar(view, params, fields, action) {
  const inputs = Object.entries(fields).map(([name, hint]) =>
    html("input", { name, value: params.get(name) ?? "", placeholder: hint, "aria-label": hint, autocomplete: "off", spellcheck: "false" }));
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    location.hash = address(view, Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()])));
  };
  return html("form", { class: "bar", submit }, inputs, html("button", {}, action));
}
