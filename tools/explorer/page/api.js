// Questions to the server. An answer is kept until the repository changes.

/** @import {Answers, Arguments} from "./types.js" */

const mostKept = 300;

/** The asker of what no view has asked for yet. */
export const ahead = "ahead";

/** @type {Map<string, Promise<unknown>>} */
const kept = new Map();

/** These may work for long, so they are stopped once nobody waits for them. */
const costly = ["taint_flows", "change_impact", "findings"];

/** @type {Map<string, {stop: AbortController, askers: Set<string>}>} */
const working = new Map();

/**
 * Asks anew. An argument that is empty is left out.
 * @template {keyof Answers} T
 * @param {T} tool
 * @param {Arguments} args
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[T]>}
 */
export async function askAfresh(tool, args, signal) {
  const body = JSON.stringify(args, (_, value) => (value === "" ? undefined : value));
  const reply = await fetch(`/api/${tool}`, { method: "POST", body, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("trailmark view has stopped. Start it again, and open the address that it prints.");
  });
  if (reply.ok) return reply.json();
  const message = reply.status === 400 ? (await reply.json()).error : await reply.text();
  throw new Error(message.replace(/^\[.*?\] /, "")); // the page names its repository already
}

/**
 * @template {keyof Answers} T
 * @param {T} tool
 * @param {Arguments} args
 * @param {string} asker By default, the present view.
 * @returns {Promise<Answers[T]>}
 */
export function ask(tool, args = {}, asker = location.hash) {
  const key = tool + JSON.stringify(args);
  let answer = /** @type {Promise<Answers[T]> | undefined} */ (kept.get(key));
  if (!answer) {
    const work = { stop: new AbortController(), askers: new Set() };
    if (costly.includes(tool)) working.set(key, work);
    answer = askAfresh(tool, args, work.stop.signal);
    answer.catch(() => kept.get(key) === answer && kept.delete(key)).finally(() => working.get(key) === work && working.delete(key));
  }
  working.get(key)?.askers.add(asker);
  kept.delete(key);
  kept.set(key, answer);
  if (kept.size > mostKept) kept.delete(kept.keys().next().value ?? "");
  return answer;
}

/**
 * Stops the costly questions whose askers have all gone.
 * @param {(asker: string) => boolean} hasGone
 */
export function abandon(hasGone) {
  for (const [key, { stop, askers }] of working) {
    askers.forEach((asker) => hasGone(asker) && askers.delete(asker));
    if (askers.size) continue;
    stop.abort();
    working.delete(key);
    kept.delete(key);
  }
}

export function forgetAnswers() {
  abandon(() => true);
  kept.clear();
}

/** @param {unknown} error */
export function wasAbandoned(error) {
  return error instanceof DOMException && error.name === "AbortError";
}
