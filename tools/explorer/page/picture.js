// Draws a picture whose boxes are links.

import { html, svg } from "./dom.js";
import { layOut } from "./layout.js";
import { copyMermaid, savePNG, saveSVG } from "./saving.js";

/**
 * @typedef {{label: string, details?: string[], role?: "focus" | "entry" | "sink" | "outside" | "more", href?: string, hint?: string}} Box
 * @typedef {{from: number, to: number, label?: string, weight?: number, dashed?: boolean, cycle?: boolean}} Arrow
 * @typedef {{title: string, notes: string[], legend?: string[], direction: "TB" | "LR", boxes: Box[], arrows: Arrow[], flat?: boolean}} Picture
 *   Mermaid has a legend of its own. If flat, a box is one line.
 * @typedef {{x: number, y: number}} Point
 */

const margin = 12;
const longestLabel = 34;
/** How far a picture shrinks to fit, before it scrolls. */
const leastScale = 0.8;

const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

/**
 * @param {string} text
 * @param {string} font Without its family.
 */
function widthOf(text, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** @param {string} text */
function clip(text) {
  const letters = [...text];
  return letters.length > longestLabel ? `${letters.slice(0, 11).join("")}…${letters.slice(12 - longestLabel).join("")}` : text;
}

/** @param {Picture} picture */
export function pictureCard(picture) {
  const { drawing, upward } = draw(picture);
  const told = upward.some((arrow) => !arrow.cycle) ? [...picture.notes, "A loop with a grey arrow back is no cycle: it joins different subfolders."] : picture.notes;
  const notes = [...told, ...(picture.legend ?? []), ...(upward.some((arrow) => arrow.cycle) ? ["A red arrow closes a cycle."] : [])];
  const caption = [picture.title, ...notes];
  /** @type {(label: string, click: () => void) => HTMLElement} */
  const button = (label, click) => html("button", { type: "button", click }, label);
  return html("figure", { class: "card", "aria-label": picture.title },
    html("div", { class: "head" }, html("h2", {}, picture.title), html("div", { class: "tools" },
      button("Copy Mermaid", () => copyMermaid({ ...picture, notes: told })), button("Save SVG", () => saveSVG(drawing, caption)), button("Save PNG", () => savePNG(drawing, caption)))),
    html("div", { class: "canvas" }, drawing),
    notes.length && html("figcaption", { class: "remark" }, notes.join(" ")));
}

/** @param {Picture} picture */
function draw({ direction, boxes, arrows, flat }) {
  const upright = direction === "TB";
  const sizes = boxes.map(({ label, details = [] }) => {
    const widths = [widthOf(clip(label), "600 13px"), ...details.map((line) => widthOf(clip(line), "11px"))];
    const lines = flat ? 0 : Math.max(...boxes.map((box) => (upright ? box.details?.length : details.length) ?? 0));
    return { x: Math.ceil(flat ? widths.reduce((sum, width) => sum + 8 + width) : Math.max(...widths)) + 22, y: 26 + 14 * lines };
  });
  const room = Math.min(innerWidth, 1480) * (innerWidth > 900 ? 0.55 : 0.85);
  const hasLabels = arrows.some((arrow) => arrow.label);
  const space = upright
    ? { room, gap: { across: 22, down: hasLabels ? 56 : 28 }, loose: hasLabels }
    : { room: Infinity, gap: { across: 7, down: hasLabels ? 96 : 64 } };
  const layout = layOut(sizes.map(({ x, y }) => (upright ? { across: x, down: y } : { across: y, down: x })), arrows, space);
  /** @type {(pair: import("./layout.js").Pair) => Point} */
  const point = ({ across, down }) => (upright ? { x: across, y: down } : { x: down, y: across });
  const middles = layout.middles.map(point);
  if (!upright) { // the boxes of a column are as wide as each other
    sizes.forEach((size, i) => (size.x = Math.max(...sizes.filter((_, j) => middles[j].x === middles[i].x).map(({ x }) => x))));
  }

  const heaviest = Math.max(1, ...arrows.map((arrow) => arrow.weight ?? 1));
  /** @type {Point[]} */
  const labelled = [];
  const lines = arrows.map((arrow, i) => {
    const { points, back } = layout.routes[i];
    const width = arrow.weight ? 1 + 2 * Math.sqrt(arrow.weight / heaviest) : 1.3;
    return drawArrow(arrow, (back ? points.toReversed() : points).map(point), { upright, back, width }, labelled);
  });
  const shapes = boxes.map((box, i) => {
    /** @type {(on: boolean) => () => void} */
    const light = (on) => () => arrows.forEach(({ from, to }, j) => lines[j].forEach((part) => part.classList.toggle("lit", on && (from === i || to === i))));
    const [{ x, y }, size, details] = [middles[i], sizes[i], box.details ?? []];
    const top = y + 4.5 - (flat ? 0 : 7 * details.length);
    return svg(box.href ? "a" : "g", { class: `box ${box.role ?? ""}`, href: box.href, "aria-label": box.label, mouseenter: light(true), mouseleave: light(false) },
      svg("title", {}, box.hint ?? box.label),
      svg("rect", { x: x - size.x / 2, y: y - size.y / 2, width: size.x, height: size.y, rx: 6 }),
      svg("text", { x, y: top }, clip(box.label), flat && details.map((line) => svg("tspan", { class: "detail", dx: 8 }, clip(line)))),
      !flat && details.map((line, j) => svg("text", { class: "detail", x, y: top + 14 * (j + 1) }, clip(line))));
  });
  const [width, height] = [point(layout.size).x + 2 * margin, point(layout.size).y + 2 * margin].map(Math.ceil);
  const drawing = svg("svg", { viewBox: `${-margin} ${-margin} ${width} ${height}`, width, height }, lines.map(([line]) => line), lines.map(([, label]) => label), shapes);
  drawing.style.minWidth = `${width * leastScale}px`;
  return { drawing, upward: arrows.filter((_, i) => layout.routes[i].back) };
}

/**
 * Returns an arrow and its label, which is drawn over all arrows.
 * @param {Arrow} arrow
 * @param {Point[]} points In pairs, from its tail.
 * @param {{upright: boolean, back: boolean, width: number}} look
 * @param {Point[]} labelled Where labels are so far.
 */
function drawArrow(arrow, points, { upright, back, width }, labelled) {
  const tip = points[points.length - 1];
  const [length, sense] = [6 + width, back ? -1 : 1];
  /** @type {(along: number, aside: number) => Point} */
  const nearTip = (along, aside) => (upright ? { x: tip.x + aside, y: tip.y - sense * along } : { x: tip.x - sense * along, y: tip.y + aside });
  const ends = [...points.slice(0, -1), nearTip(length, 0)];
  const curves = ends.flatMap((a, i) => {
    const b = ends[i + 1];
    if (i % 2) return [];
    const half = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
    return [upright ? [a, { x: a.x, y: half.y }, { x: b.x, y: half.y }, b] : [a, { x: half.x, y: a.y }, { x: half.x, y: b.y }, b]];
  });
  /** @type {(all: Point[]) => string} */
  const spell = (all) => all.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
  const look = { class: `arrow${back && arrow.cycle ? " cycle" : ""}${arrow.dashed ? " dashed" : ""}` };
  const line = svg("g", look,
    svg("path", { d: curves.map(([a, ...rest], i) => `${i ? "L" : "M"}${spell([a])} C${spell(rest)}`).join(" "), "stroke-width": width.toFixed(1) }),
    svg("polygon", { points: spell([tip, nearTip(length, length / 2.2), nearTip(length, -length / 2.2)]) }));
  if (!arrow.label) return [line];

  const labelWidth = widthOf(arrow.label, "10.5px") + 6;
  const places = [0.5, 0.3, 0.7, 0.15].flatMap((t) => curves.map((curve) => pointOn(curve, t)));
  const at = places.find((p) => labelled.every((q) => Math.abs(p.x - q.x) > labelWidth + 6 || Math.abs(p.y - q.y) > 13)) ?? places[0];
  labelled.push(at);
  return [line, svg("g", look,
    svg("rect", { x: at.x - labelWidth / 2, y: at.y - 6.5, width: labelWidth, height: 13, rx: 4 }),
    svg("text", { x: at.x, y: at.y + 3.7 }, arrow.label))];
}

/**
 * @param {Point[]} curve A cubic one.
 * @param {number} t
 */
function pointOn(curve, t) {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  return curve.reduce((sum, p, i) => ({ x: sum.x + p.x * weights[i], y: sum.y + p.y * weights[i] }), { x: 0, y: 0 });
}
