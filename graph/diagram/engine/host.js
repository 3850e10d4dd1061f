// What the pinned Mermaid expects of its host and QuickJS lacks. This runs before the bundle.
'use strict';

globalThis.console = Object.fromEntries(
  ['log', 'info', 'warn', 'error', 'debug', 'trace'].map((level) => [level, () => {}]),
);

/** Timers fire at once: nothing that Mermaid waits for happens outside the VM. */
globalThis.setTimeout = (/** @type {() => void} */ run) => void Promise.resolve().then(run);
globalThis.queueMicrotask = globalThis.setTimeout;
globalThis.clearTimeout = () => {};

globalThis.Intl = {
  Segmenter: class {
    /** Keeps marks and joined characters with their base. @param {string} text @returns {{segment: string}[]} */
    segment(text) {
      return (text.match(/[^](?:\p{M}|\u200d[^])*/gu) ?? []).map((segment) => ({ segment }));
    }
  },
};
