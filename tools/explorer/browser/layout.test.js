import assert from "node:assert/strict";
import test from "node:test";
import { layOut } from "../page/layout.js";

test("in random graphs nothing overlaps, and only a cycle turns an arrow up", () => {
  let seed = 1;
  /** @type {(below: number) => number} */
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  for (let round = 0; round < 150; round++) {
    const sizes = Array.from({ length: 1 + random(14) }, () => ({ across: 40 + random(200), down: 40 }));
    const hasNoCycle = round % 2 === 0;
    const links = Array.from({ length: random(20) }, () => ({ from: random(sizes.length), to: random(sizes.length), weight: random(9) }))
      .filter(({ from, to }) => (hasNoCycle ? from < to : from !== to));
    const { middles, routes, size } = layOut(sizes, links, { room: 300 + random(500), gap: { across: 20, down: 50 }, loose: round % 3 === 0 });
    /** @type {(box: number, at: import("../page/layout.js").Pair, across?: number, down?: number) => boolean} */
    const touches = (box, at, across = 0, down = 0) =>
      Math.abs(middles[box].across - at.across) < (sizes[box].across + across) / 2 && Math.abs(middles[box].down - at.down) <= (sizes[box].down + down) / 2;
    const boxes = [...sizes.keys()];
    for (const box of boxes) {
      assert.deepEqual(boxes.filter((other) => touches(other, middles[box], sizes[box].across, sizes[box].down)), [box]);
      assert(Math.abs(middles[box].across - size.across / 2) <= (size.across - sizes[box].across) / 2 + 1e-6, "a box is out of the picture");
    }
    routes.forEach(({ points, back }, i) => {
      const { from, to } = links[i];
      assert.deepEqual(points.flatMap((point) => boxes.filter((box) => touches(box, point))), back ? [to, from] : [from, to]);
      assert(points.every((point, j) => !j || point.down >= points[j - 1].down));
      assert(!(back && hasNoCycle));
    });
  }
});
