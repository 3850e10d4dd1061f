// What a view keeps from one drawing to the next, and the parts of it that arrive late.

import { wasAbandoned } from "./api.js";
import { html, messageOf, nodesOf } from "./dom.js";

/** @import {Child} from "./dom.js" */

/** @type {Map<string, number>} */
const openings = new Map();

/**
 * Counts how often the reader has asked a part of the present view for more.
 * @param {string} part
 */
export function timesOpened(part) {
  return openings.get(`${location.hash} ${part}`) ?? 0;
}

/**
 * @param {string} part
 * @param {string} label
 */
export function moreButton(part, label) {
  const click = () => {
    openings.set(`${location.hash} ${part}`, timesOpened(part) + 1);
    dispatchEvent(new Event("redraw"));
  };
  return html("button", { type: "button", class: "more", click }, label);
}

/** @type {Promise<void>[]} */
let awaited = [];

/**
 * Stands in for a card until it is ready, so that a slow question does not hold up the view.
 * @param {string} title
 * @param {() => Promise<Child>} make
 * @param {string} [why] What may take long.
 */
export function later(title, make, why) {
  /** @param {Child} body */
  const card = (body) => html("section", { class: "card" }, html("div", { class: "head" }, html("h2", {}, title)), body);
  const slot = html("div", { class: "slot" }, card(html("p", { class: "remark waiting" }, why ? `Working… ${why}` : "Working…")));
  const made = make().then(
    (child) => slot.replaceChildren(...nodesOf([child])),
    (error) => void (wasAbandoned(error) || slot.replaceChildren(card(html("p", { class: "remark error" }, messageOf(error))))));
  awaited.push(made);
  return slot;
}

/** Starts a view, and returns what waits for the cards that are put off from now on. */
export function startView() {
  /** @type {Promise<void>[]} */
  const own = awaited = [];
  return () => Promise.all(own);
}
