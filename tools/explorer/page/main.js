// Starts the page, and keeps it up with the repository.

import { askAfresh, forgetAnswers } from "./api.js";
import { countTabs } from "./counts.js";
import { element, messageOf } from "./dom.js";
import { listen } from "./keys.js";
import { redraw, whenShown } from "./router.js";

/** @type {import("./types.js").Edition | undefined} */
let known;
let changes = 0;
let counting = Promise.resolve();

/** Asks whether anything has changed and, if so, draws the view again. */
async function check() {
  const trouble = element("#trouble");
  const before = known;
  try {
    const now = known = await askAfresh("edition", { texts: before?.works_ahead ?? false });
    const recovered = !trouble.hidden;
    trouble.hidden = true;
    element("#repository").textContent = now.name;
    if (recovered || now.state !== before?.state || now.head !== before.head || (before.texts && now.texts !== before.texts)) {
      forgetAnswers();
      const [drawn, own] = [redraw(), ++changes];
      counting = counting.then(() => drawn).then(() => countTabs(now, () => own === changes));
    } else if (now.preparing.length !== before.preparing.length) {
      const own = changes;
      counting = counting.then(() => countTabs(now, () => own === changes));
    }
  } catch (error) {
    trouble.textContent = `This page may be out of date: ${messageOf(error)}`;
    trouble.hidden = false;
  }
}

// Where the system has no file events a check walks the tree, so a slow one makes them rarer.
async function follow() {
  const start = performance.now();
  if (!document.hidden || !known) await check();
  setTimeout(follow, Math.min(700 + 4 * (performance.now() - start), 5000));
}

history.scrollRestoration = "manual";
history.replaceState(null, "", `/${location.hash}`); // the cookie has taken the place of the token
addEventListener("hashchange", redraw);
addEventListener("redraw", redraw);
let [resizing, drawnWidth] = [0, innerWidth];
addEventListener("resize", () => { // pictures are laid out for a width
  clearTimeout(resizing);
  resizing = window.setTimeout(() => {
    if (drawnWidth !== innerWidth) redraw();
    drawnWidth = innerWidth;
  }, 200);
});
listen(whenShown);
follow();
