// Questions to the server. An answer is kept until the repository changes.

/** @import {Answers, Arguments} from "./types.js" */

const mostKept = 300;

/** @type {Map<string, Promise<unknown>>} */
const kept = new Map();

/**
 * Asks anew. An argument that is empty is left out.
 * @template {keyof Answers} T
 * @param {T} tool
 * @param {Arguments} args
 * @returns {Promise<Answers[T]>}
 */
export async function askAfresh(tool, args) {
  const body = JSON.stringify(args, (_, value) => (value === "" ? undefined : value));
  const reply = await fetch(`/api/${tool}`, { method: "POST", body }).catch(() => {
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
 * @returns {Promise<Answers[T]>}
 */
export function ask(tool, args = {}) {
  const key = tool + JSON.stringify(args);
  const answer = /** @type {Promise<Answers[T]> | undefined} */ (kept.get(key)) ?? askAfresh(tool, args);
  kept.delete(key);
  kept.set(key, answer);
  answer.catch(() => kept.get(key) === answer && kept.delete(key));
  if (kept.size > mostKept) kept.delete(kept.keys().next().value ?? "");
  return answer;
}

export function forgetAnswers() {
  kept.clear();
}
