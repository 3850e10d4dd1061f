// The list of data flows, and one of them step by step.

import { ask } from "./api.js";
import { html } from "./dom.js";
import { address, baseName, count, firstRoute, nodeAddress, shortName } from "./names.js";
import { card, clipped, columns, heading, listCard, quote, remark, row, said, tag } from "./parts.js";
import { pictureCard } from "./picture.js";
import { sourceCard } from "./source.js";
import { later } from "./state.js";

/** @import {Box} from "./picture.js" */
/** @import {Flow, Step, View} from "./types.js" */

/** @param {string} only A class, or nothing. */
export function flowArguments(only = "") {
  return { class: only, limit: 50 };
}

/**
 * @param {URLSearchParams} params
 * @returns {Promise<View>}
 */
export async function flowsView(params) {
  const only = params.get("class") ?? "";
  const list = later("Flows", async () => {
    const { by_class: classes, examined, total } = await ask("taint_flows", flowArguments());
    /** @type {(name: string, label: string) => HTMLElement} */
    const choice = (name, label) => html("a", { class: "tag", href: address("flows", { class: name }), "aria-current": name === only && "true" }, label);
    const after = () => remark(`Examined ${count(examined.entrypoints, "entrypoint")} and ${count(examined.sinks, "sink")}. `,
      examined.sinks_not_reached && `No entrypoint leads to ${count(examined.sinks_not_reached, "other dangerous call")}.`);
    return [
      total > 0 && html("nav", { class: "bar", "aria-label": "Classes" }, choice("", `all ${total}`), Object.entries(classes).map(([name, n]) => choice(name, `${name} ${n}`))),
      await listCard("Flows", "taint_flows", flowArguments(only), flowRow, "No flow of untrusted data was found.", { after }),
    ];
  }, "To follow the data for the first time takes several times as long as the scan did.");
  return { title: "Flows", parts: [heading([], "Flows", "Where a request's data reaches a query, a command, a path or a page, the most severe first."), list] };
}

/**
 * The file of its sink spares a search of all flows.
 * @param {string} id
 * @param {string} path
 * @param {number} [step] From 1.
 */
export function flowAddress(id, path, step) {
  return address("flow", { id, path, step });
}

/** @param {Flow} flow */
function doubts({ origin, confidence, guards }) {
  return [origin !== "remote" && tag(`${origin} data`), confidence !== "certain" && tag(confidence, "warn"), guards.length && tag(count(guards.length, "guard"), "entry")];
}

/** @param {Flow} flow */
export function flowRow(flow) {
  const { file_path: path, start_line: line } = flow.sink.location;
  const others = flow.entrypoints.length + (flow.unlisted_entrypoints ?? 0) - 1;
  return row({
    href: flowAddress(flow.id, path), before: tag(flow.class, "sink fixed"), name: shortName(flow.sink.node_id, path), tags: doubts(flow), place: `${path}:${line}`,
    below: [quote(flow.sink.text), others >= 0 && said(`from ${firstRoute(flow.entrypoints[0].routes)}`, others && ` and ${count(others, "other entrypoint")}`)],
  });
}

/**
 * @param {string} id
 * @param {string} path
 */
async function findFlow(id, path) {
  for (let cursor = ""; ;) {
    const page = await ask("taint_flows", { name: path, detail: "full", limit: 100, cursor });
    const flow = page.result.find((found) => found.id === id);
    if (flow) return flow;
    if (!page.next_cursor) throw new Error("This flow is no longer there: the code has changed, or flows.toml now hides it.");
    cursor = page.next_cursor;
  }
}

/**
 * @param {URLSearchParams} params
 * @returns {Promise<View>}
 */
export async function flowView(params) {
  const flow = await findFlow(params.get("id") ?? "", params.get("path") ?? "");
  const steps = flow.trace ?? [flow.source, flow.sink];
  const at = Math.min(Math.max(parseInt(params.get("step") ?? "") || 1, 1), steps.length) - 1;
  /** @type {(i: number) => string} */
  const stepAddress = (i) => flowAddress(flow.id, flow.sink.location.file_path, i + 1);
  /** @type {(label: string, rel: string, i: number) => HTMLElement} */
  const move = (label, rel, i) => (steps[i] ? html("a", { class: "button", rel, href: stepAddress(i) }, label) : html("span", { class: "button" }, label));

  const { file_path: path, start_line: line } = steps[at].location;
  /** @type {(some: Step[], look: string) => [number, string][]} */
  const marked = (some, look) => some.filter((step) => step.location.file_path === path).map((step) => [step.location.start_line, look]);
  const source = await sourceCard({
    path, line, around: innerWidth > 900 ? 13 : 6, marks: new Map([...marked(steps, "passed"), ...marked(flow.guards, "guard")]),
    tools: [move("← Previous", "prev", at - 1), move("Next →", "next", at + 1)],
  });
  /** @type {(step: Step) => {name: string, place: string, below: import("./dom.js").Child}} */
  const describe = ({ node_id: id, location: { file_path: file, start_line: number }, text }) => ({ name: shortName(id, file), place: `${baseName(file)}:${number}`, below: quote(text) });
  const side = [
    card(`Step ${at + 1} of ${steps.length}`, undefined,
      html("ol", {}, steps.map((step, i) => row({
        ...describe(step), href: stepAddress(i), current: i === at, before: html("span", { class: "sign" }, String(i + 1)),
        tags: [i === 0 && tag("source", "entry"), i === steps.length - 1 && tag("sink", "sink")],
      }))),
      flow.trace_truncated && remark("Steps in the middle are left out.")),
    flow.guards.length > 0 && card("Guards", flow.guards.length,
      html("ul", {}, flow.guards.map((guard) => row({ ...describe(guard), href: nodeAddress(guard.node_id, guard.location.file_path, guard.location.start_line) }))),
      remark("These test the data, and are not known to make it harmless. Read them.")),
    flow.entrypoints.length > 0 && card("Fed by", flow.entrypoints.length + (flow.unlisted_entrypoints ?? 0),
      clipped("entrypoints", flow.entrypoints, 5, ({ node_id: id, routes }) => row({ href: nodeAddress(id), name: firstRoute(routes), place: shortName(id) }))),
  ];
  const title = `${flow.class} flow to ${flow.callee}`;
  const facts = [tag(`CWE-${flow.cwe}`, "sink"), doubts(flow), "The data arrives. That does not say that it can be exploited."];
  return { title, parts: [heading([{ label: "Flows", href: "#/flows" }], title, facts), columns([source, flowPicture(flow, steps, at, stepAddress)], side)] };
}

/**
 * Draws the functions that the data passes, in order.
 * @param {Flow} flow
 * @param {Step[]} steps
 * @param {number} at
 * @param {(i: number) => string} stepAddress
 */
function flowPicture(flow, steps, at, stepAddress) {
  const most = 9;
  const starts = [...steps.keys()].filter((i) => steps[i].node_id !== steps[i - 1]?.node_id);
  /** @type {Box[]} */
  const boxes = starts.map((i, j) => ({
    label: shortName(steps[i].node_id, steps[i].location.file_path), details: [baseName(steps[i].location.file_path)], href: stepAddress(i),
    role: i <= at && at < (starts[j + 1] ?? Infinity) ? "focus" : undefined,
  }));
  if (boxes.length > most) boxes.splice(4, boxes.length - most + 1, { label: `${boxes.length - most + 1} more`, role: "more" });
  const feeder = flow.entrypoints.find(({ node_id: id }) => id === steps[0].node_id) ?? flow.entrypoints[0];
  if (feeder) boxes.unshift({ label: firstRoute(feeder.routes), hint: feeder.routes, role: "entry", href: nodeAddress(feeder.node_id) });
  boxes.push({ label: flow.callee, role: "sink", href: stepAddress(steps.length - 1) });
  return pictureCard({
    title: `The way of the data to ${flow.callee}`, notes: flow.trace_truncated ? ["Steps in the middle are left out."] : [],
    direction: boxes.length <= 4 && innerWidth > 900 ? "LR" : "TB", boxes, arrows: boxes.slice(1).map((_, i) => ({ from: i, to: i + 1 })),
  });
}
