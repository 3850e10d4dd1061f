// Lays out a small graph in layers, after Sugiyama. It knows nothing of the page.
//
// Layers follow each other "down", and the boxes of one lie "across". No two boxes overlap, no arrow
// passes through a box, and an arrow runs up only if it closes a cycle of arrows that are no lighter.

/**
 * @typedef {{across: number, down: number}} Pair A size or a point.
 * @typedef {{from: number, to: number, weight?: number}} Link
 * @typedef {{size: Pair, layer: number, middle: number, above: Slot[], below: Slot[]}} Slot A box, or where an arrow passes a layer.
 * @typedef {{points: Pair[], back: boolean}} Route The points are in pairs, from the top: where it leaves a layer, and where it meets the next.
 */

/**
 * @param {Pair[]} sizes
 * @param {Link[]} links None is from a box to itself.
 * @param {{room: number, gap: Pair, loose?: boolean}} space The boxes of a layer take no more than the room, unless one
 *   alone does. If loose, they spread into what is left of it.
 * @returns {{middles: Pair[], routes: Route[], size: Pair}}
 */
export function layOut(sizes, links, { room, gap, loose }) {
  const back = backLinks(links);
  const downward = links.map(({ from, to }, i) => (back.has(i) ? { from: to, to: from } : { from, to }));
  /** @type {(size: Pair, layer: number) => Slot} */
  const slot = (size, layer) => ({ size, layer, middle: 0, above: [], below: [] });
  const boxes = layersOf(sizes, downward, room, gap.across).map((layer, i) => slot(sizes[i], layer));
  const chains = downward.map(({ from, to }) => {
    const chain = [boxes[from]];
    for (let layer = boxes[from].layer + 1; layer <= boxes[to].layer; layer++) {
      const [last, next] = [chain[chain.length - 1], layer < boxes[to].layer ? slot({ across: 0, down: 0 }, layer) : boxes[to]];
      last.below.push(next);
      next.above.push(last);
      chain.push(next);
    }
    return chain;
  });
  const slots = [...new Set([...boxes, ...chains.flat()])];
  const unordered = [...new Set(slots.map((s) => s.layer))].sort((a, b) => a - b).map((layer) => slots.filter((s) => s.layer === layer));
  const layers = untangled(unordered);
  let across = spread(layers, gap.across);
  if (loose && across < room) {
    const wider = Math.min(room / across, 1.8);
    slots.forEach((s) => (s.middle *= wider));
    across *= wider;
  }

  /** @type {Map<number, {top: number, depth: number}>} */
  const bands = new Map();
  let down = 0;
  for (const layer of layers) {
    if (bands.size) down += layer.some((s) => s.above.length) ? gap.down : gap.across;
    const depth = Math.max(...layer.map((s) => s.size.down));
    bands.set(layer[0].layer, { top: down, depth });
    down += depth;
  }
  /** @type {(s: Slot, side: number) => number} */
  const edge = (s, side) => {
    const { top, depth } = bands.get(s.layer) ?? { top: 0, depth: 0 };
    return top + (depth * (side + 1)) / 2;
  };
  // The arrows of a box meet it side by side, in the order of their other ends.
  const steps = chains.flatMap((chain, link) => chain.slice(1).map((lower, i) => ({ link, upper: chain[i], lower })));
  /** @type {(step: typeof steps[number], own: "upper" | "lower", other: "upper" | "lower") => number} */
  const port = (step, own, other) => {
    const fellows = steps.filter((s) => s[own] === step[own]).sort((a, b) => a[other].middle - b[other].middle || a.link - b.link);
    return step[own].middle + ((fellows.indexOf(step) + 0.5) / fellows.length - 0.5) * Math.min(step[own].size.across * 0.8, fellows.length * 22);
  };
  return {
    middles: boxes.map((s) => ({ across: s.middle, down: edge(s, 0) })),
    routes: chains.map((_, link) => ({
      back: back.has(link),
      points: steps.filter((step) => step.link === link).flatMap((step) => [
        { across: port(step, "upper", "lower"), down: edge(step.upper, 1) },
        { across: port(step, "lower", "upper"), down: edge(step.lower, -1) },
      ]),
    })),
    size: { across, down },
  };
}

/**
 * Takes the links from the heaviest, and returns the positions of those that would close a cycle.
 * @param {Link[]} links
 */
function backLinks(links) {
  /** @type {Link[]} */
  const taken = [];
  /** @type {Set<number>} */
  const back = new Set();
  for (const [i, link] of [...links.entries()].sort(([, a], [, b]) => (b.weight ?? 0) - (a.weight ?? 0))) {
    const reached = new Set([link.to]);
    for (const box of reached) taken.forEach(({ from, to }) => from === box && reached.add(to));
    if (reached.has(link.from)) back.add(i);
    else taken.push(link);
  }
  return back;
}

/**
 * Puts each box in the first layer with room below all that point to it. Those with no link come last.
 * @param {Pair[]} sizes
 * @param {Link[]} links They have no cycle.
 * @param {number} room
 * @param {number} gap
 */
function layersOf(sizes, links, room, gap) {
  const layers = sizes.map(() => -1);
  /** @type {(box: number, layer: number) => boolean} */
  const fits = (box, layer) => {
    const used = sizes.reduce((sum, size, i) => sum + (layers[i] === layer ? size.across + gap : 0), 0);
    return used === 0 || used + sizes[box].across <= room;
  };
  /** @type {(box: number, layer: number) => void} */
  const settle = (box, layer) => {
    while (!fits(box, layer)) layer++;
    layers[box] = layer;
  };
  /** @type {(box: number) => number} */
  const layerOf = (box) => {
    if (layers[box] < 0) settle(box, Math.max(-1, ...links.filter(({ to }) => to === box).map(({ from }) => layerOf(from))) + 1);
    return layers[box];
  };
  links.forEach(({ to }) => layerOf(to));
  // A box with more arrows below than above shortens them by sinking.
  for (const box of [...sizes.keys()].sort((a, b) => layers[b] - layers[a])) {
    const below = links.filter(({ from }) => from === box).map(({ to }) => layers[to]);
    if (below.length <= links.filter(({ to }) => to === box).length) continue;
    for (let layer = Math.min(...below) - 1; layer > layers[box]; layer--) {
      if (fits(box, layer)) layers[box] = layer;
    }
  }
  const end = Math.max(-1, ...layers) + 1;
  sizes.forEach((_, box) => layers[box] < 0 && settle(box, end));
  return layers;
}

/**
 * @param {Slot[]} slots
 * @param {number} otherwise
 */
function meanOf(slots, otherwise) {
  return slots.length ? slots.reduce((sum, s) => sum + s.middle, 0) / slots.length : otherwise;
}

/**
 * Orders each layer by where its neighbours are, to and fro, and returns the order with the fewest crossings.
 * @param {Slot[][]} layers
 */
function untangled(layers) {
  /** @type {(layer: Slot[]) => void} */
  const renumber = (layer) => layer.forEach((s, i) => (s.middle = (i + 0.5) / layer.length));
  /** @type {(layer: Slot[]) => number} */
  const crossings = (layer) => {
    const ends = layer.flatMap((upper) => upper.below.map((lower) => [upper.middle, lower.middle]));
    return ends.reduce((sum, [a, b]) => sum + ends.filter(([c, d]) => a < c && b > d).length, 0);
  };
  layers.forEach(renumber);
  let [best, fewest] = [layers, Infinity];
  for (let round = 0; round < 12 && fewest > 0; round++) {
    const now = layers.reduce((sum, layer) => sum + crossings(layer), 0);
    if (now < fewest) [best, fewest] = [layers.map((layer) => [...layer]), now];
    for (const layer of round % 2 ? layers.toReversed() : layers) {
      const wanted = new Map(layer.map((s) => [s, meanOf(round % 2 ? s.below : s.above, s.middle)]));
      renumber(layer.sort((a, b) => (wanted.get(a) ?? 0) - (wanted.get(b) ?? 0)));
    }
    layers.forEach((layer, l) => {
      const near = () => crossings(layer) + (l ? crossings(layers[l - 1]) : 0);
      for (let i = 1; i < layer.length; i++) {
        const swap = () => renumber(Object.assign(layer, { [i - 1]: layer[i], [i]: layer[i - 1] }));
        const before = near();
        swap();
        if (near() >= before) swap();
      }
    });
  }
  return best;
}

/**
 * Moves each slot as near to its neighbours as the order allows, within the breadth of the fullest layer, which it returns.
 * @param {Slot[][]} layers
 * @param {number} gap
 */
function spread(layers, gap) {
  const packed = layers.map((layer) => {
    let end = 0;
    const middles = layer.map((s, i) => {
      if (i) end += s.size.across && layer[i - 1].size.across ? gap : gap * 0.8;
      end += s.size.across;
      return end - s.size.across / 2;
    });
    return { layer, middles, end };
  });
  const breadth = Math.max(0, ...packed.map(({ end }) => end));
  packed.forEach(({ layer, middles, end }) => layer.forEach((s, i) => (s.middle = middles[i] + (breadth - end) / 2)));
  for (let round = 0; round < 60; round++) {
    for (const { layer, middles, end } of round % 2 ? packed.toReversed() : packed) {
      // Slots that press on each other move as one block, by the mean of what each wants.
      /** @type {{shift: number, slots: number}[]} */
      const blocks = [];
      layer.forEach((s, i) => {
        // The slots of one long arrow pull harder at each other, which keeps it straight.
        const pulls = [...s.above, ...s.below].flatMap((other) => Array(s.size.across || other.size.across ? 1 : 20).fill(other));
        let block = { shift: meanOf(pulls, s.middle) - middles[i], slots: 1 };
        for (let last = blocks.at(-1); last && last.shift > block.shift; last = blocks.at(-1)) {
          block = { shift: (last.shift * last.slots + block.shift * block.slots) / (last.slots + block.slots), slots: last.slots + block.slots };
          blocks.pop();
        }
        blocks.push(block);
      });
      const shifts = blocks.flatMap(({ shift, slots }) => Array(slots).fill(Math.min(Math.max(shift, 0), breadth - end)));
      layer.forEach((s, i) => (s.middle = middles[i] + shifts[i]));
    }
  }
  return breadth;
}
