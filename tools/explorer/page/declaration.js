// A declaration or a file: its source, beside what leads to it and from it.

import { ask } from "./api.js";
import { html } from "./dom.js";
import { noteLine } from "./findings.js";
import { address, baseName, count, family, isFile, number, rowAddress, rowName, shortName, words } from "./names.js";
import { neighbourhood } from "./neighbourhood.js";
import { card, clipped, columns, fileRow, foldersAbove, heading, listCard, nodeRow, quote, remark, row, sign, tag, warnings } from "./parts.js";
import { sourceCard } from "./source.js";
import { later } from "./state.js";

/** @import {Call, Declaration, Member, User, View} from "./types.js" */

/** How many rows a list beside the source starts with. */
const few = 6;

/**
 * @param {URLSearchParams} params
 * @returns {Promise<View>}
 */
export async function declarationView(params) {
  const about = await ask("declaration", { name: params.get("name") ?? "", path: params.get("path") ?? "" });
  const { node } = about;
  const line = Math.max(0, parseInt(params.get("line") ?? "") || 0);
  if (!node || isFile(node)) return fileView(node?.location.file_path ?? params.get("path") ?? "", line, about);

  const { file_path: path, start_line: first, end_line: last } = node.location ?? {};
  const isCallable = family(node.kind) === "function";
  const callers = isCallable ? ask("callers_of", { name: node.id, limit: few }) : undefined;
  const callees = isCallable && path ? ask("callees_of", { name: node.id, limit: 500 }) : undefined;
  const picture = later("Neighbourhood", async () => neighbourhood(node, about, await (callers ?? mainUsers(node.id)), await callees));
  const above = path ? [...foldersAbove(path), { label: baseName(path), href: address("file", { path, line: first }) }] : [];
  if (about.owner) above.push({ label: rowName(about.owner), href: rowAddress(about.owner) });
  const side = [
    path && later("Notes", () => notesCard(node.id)),
    callers && later("Callers", () => callersCard(node.id, about)),
    callees && later("Callees", async () => calleesCard(await callees, about)),
    memberCard(isCallable ? "Overrides or implements" : "Derives from", about.bases, few),
    memberCard(isCallable ? "Overridden or implemented by" : "Derived from it", about.heirs, few),
    memberCard("Members", about.members, 2 * few, path),
    path && later("Uses", () => usesCard("Uses", node.id, isCallable ? few / 2 : few)),
  ];
  const facts = [
    tag(node.kind === "proxy" ? "library" : words(node.kind), "accent"), node.test && tag("test"), entryTags(about),
    node.sinks?.map((sink) => tag(`${sink} sink`, "sink")), about.complexity && `complexity ${about.complexity}`,
  ];
  const top = [heading(above, rowName(node), facts), warnings(about)];
  if (!path) return { title: rowName(node), parts: [top, picture, side] };
  const source = await sourceCard({ path, first, last, line }).catch((error) => card(path, undefined, remark(error.message)));
  return { title: rowName(node), parts: [top, columns([picture, source], side)] };
}

/** @param {string} name */
function usesArguments(name) {
  return { name, limit: 30 };
}

/**
 * Returns the first users of what cannot be called, with those that only import it last.
 * @param {string} name
 */
async function mainUsers(name) {
  const users = await ask("references_to", usesArguments(name));
  /** @type {(user: User) => number} */
  const weight = (user) => (user.test ? 0 : user.uses.filter((use) => use.role !== "import").length);
  return { ...users, result: users.result.toSorted((a, b) => weight(b) - weight(a)) };
}

/**
 * @param {string} path
 * @param {number} line
 * @param {Declaration} about
 * @returns {Promise<View>}
 */
async function fileView(path, line, about) {
  const top = heading(foldersAbove(path), baseName(path), tag(about.node ? "module" : "text file", "accent"), about.node?.test && tag("test"), entryTags(about));
  if (!about.node) return { title: path, parts: [top, await sourceCard({ path, line })] };
  const side = [
    later("Notes", () => notesCard(path)),
    memberCard("Declarations", about.members, 40, path) || card("Declarations", 0, remark("It declares nothing.")),
    later("Imported by", () => usesCard("Imported by", path, few, false)),
    later("Callers", async () => (await ask("callers_of", { name: path, limit: few })).total > 0 && callersCard(path, about)),
  ];
  const source = await sourceCard({ path, line }).catch((error) => card(path, undefined, remark(error.message)));
  return { title: path, parts: [top, warnings(about), columns([source], side, !line)] };
}

/** @param {Declaration} about */
function entryTags({ entrypoints = [] }) {
  const most = 4;
  return [entrypoints.slice(0, most).map((label) => tag(label, "entry")), entrypoints.length > most && tag(`${entrypoints.length - most} more`, "entry")];
}

/**
 * @param {string} title
 * @param {Member[] | undefined} members
 * @param {number} first
 * @param {string} [understood] The file that need not be named.
 */
function memberCard(title, members, first, understood) {
  return members && card(title, members.length, clipped(title, members, first, (member) => {
    const { file_path: path, start_line: line } = member.location ?? {};
    return row({
      href: rowAddress(member), before: sign(member.kind), nested: member.nested,
      name: member.nested || title === "Members" ? member.name : rowName(member),
      tags: [member.entry && tag("entry", "entry"), member.sinks?.map((sink) => tag(sink, "sink"))],
      place: path === understood ? String(line) : path && `${path}:${line}`,
    });
  }));
}

/** @param {Call} call */
function linkTags({ via, confidence }) {
  return [via !== "call" && tag(words(via)), confidence && confidence !== "certain" && tag(confidence, "warn")];
}

/**
 * @param {string} name
 * @param {Declaration} about
 */
function callersCard(name, { entrypoints }) {
  const none = entrypoints ? `No code calls it. It is run as ${entrypoints.slice(0, 3).join(", ")}.` : "No caller is known.";
  return listCard("Callers", "callers_of", { name, limit: few }, (call) =>
    nodeRow(call, { line: call.call_sites?.[0]?.line, tags: linkTags(call), below: quote(call.call_sites?.[0]?.text) }), none);
}

/**
 * @param {import("./types.js").List<Call>} callees
 * @param {Declaration} about
 */
function calleesCard(callees, { dangerous = [] }) {
  const mostChips = 40;
  const own = callees.result.filter((call) => call.kind !== "proxy");
  const outside = callees.result.filter((call) => call.kind === "proxy").sort((a, b) => Number(dangerous.includes(b.id)) - Number(dangerous.includes(a.id)));
  const unlisted = callees.total - own.length - Math.min(outside.length, mostChips);
  return card("Callees", callees.total,
    clipped("callees", own, few, (call) => nodeRow(call, { tags: linkTags(call) })),
    outside.length && html("div", { class: "chips" }, outside.slice(0, mostChips).map((call) => tag(shortName(call.id), dangerous.includes(call.id) ? "sink" : "", rowAddress(call)))),
    !callees.total && remark("No callee is known."),
    unlisted > 0 && remark(`${number(unlisted)} more are links in the source.`),
    warnings(callees));
}

/**
 * @param {string} title
 * @param {string} name
 * @param {number} limit
 */
function usesCard(title, name, limit, withMentions = true) {
  /** @param {User} user */
  const show = (user) => nodeRow(user, {
    line: user.uses[0]?.line, below: user.uses.slice(0, 2).map((use) => quote(use.text)),
    tags: [[...new Set(user.uses.map((use) => use.role))].map((role) => tag(role, role === "write" ? "warn" : "")), user.uses.length > 2 && tag(`×${user.uses.length}`)],
  });
  /** @type {(answer: import("./types.js").Lists["references_to"]) => import("./dom.js").Child} */
  const after = ({ mentions }) => withMentions && mentions?.total && [
    remark(`Its name also has ${count(mentions.total, "mention")}, in text or in code that is not resolved${mentions.total > mentions.result.length ? ". The first are" : ""}:`),
    clipped("mentions", mentions.result, 2, (mention) => fileRow(mention, tag(mention.where))),
  ];
  return listCard(title, "references_to", usesArguments(name), show, "No use is known.", { after, few: limit });
}

/**
 * Shows what people and agents wrote. What pre-analysis generates is left to the tools.
 * @param {string} name
 */
async function notesCard(name) {
  const answer = await ask("annotations_of", { name, limit: 200 });
  const notes = answer.result.filter((note) => note.source !== "preanalysis");
  return notes.length > 0 && card("Notes", notes.length, clipped("notes", notes, few, (note) => html("li", { class: "row" }, noteLine(note))),
    answer.next_cursor && remark(`${number(answer.total - answer.result.length)} more are not listed.`), warnings(answer));
}
