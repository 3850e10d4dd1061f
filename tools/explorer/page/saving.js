// Takes a picture out of the page: as Mermaid, SVG or PNG.

import { askAfresh } from "./api.js";
import { html, messageOf, svg, toast } from "./dom.js";

/** @param {import("./picture.js").Picture} picture */
export async function copyMermaid(picture) {
  // Safari takes a copy only within the click, so it is given a promise.
  const text = askAfresh("mermaid", { picture: JSON.stringify(picture) }).then(({ source }) => new Blob([source], { type: "text/plain" }));
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    toast("Copied as Mermaid");
  } catch (error) {
    toast(`Not copied: ${messageOf(error)}`);
  }
}

const painted = ["fill", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-size", "font-weight", "text-anchor"];

/**
 * Returns a drawing as a file that needs no style sheet, with its caption below it.
 * @param {SVGSVGElement} drawing
 * @param {string[]} caption
 */
function fileOf(drawing, caption) {
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((part, i) => {
    const style = getComputedStyle(originals[i]);
    if (part.matches("rect, text, tspan, path, polygon")) painted.forEach((name) => part.setAttribute(name, style.getPropertyValue(name)));
    ["class", "href"].forEach((name) => part.removeAttribute(name));
  });
  const box = drawing.viewBox.baseVal;
  const width = Math.max(box.width, 420);
  const lines = caption.flatMap((text) => text.match(new RegExp(`\\S.{0,${Math.floor((width - 24) / 7)}}(?=\\s|$)|\\S+`, "gu")) ?? []);
  const height = box.height + 16 * lines.length + 12;
  const style = getComputedStyle(drawing.closest(".card") ?? document.body);
  const file = svg("svg", { viewBox: `0 0 ${width} ${height}`, width, height },
    svg("rect", { width, height, fill: style.backgroundColor }),
    svg("g", { transform: `translate(${(width - box.width) / 2 - box.x} ${-box.y})` }, [...copy.children]),
    lines.map((line, i) => svg("text", { x: 12, y: box.height + 16 * i + 14, fill: style.color, "font-family": style.fontFamily, "font-size": 12 }, line)));
  return new Blob([new XMLSerializer().serializeToString(file)], { type: "image/svg+xml" });
}

/**
 * @param {Blob} content
 * @param {string} title
 * @param {string} extension
 */
function download(content, title, extension) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: `${title.match(/[\p{L}\p{N}_]+/gu)?.join("-").slice(0, 80)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {SVGSVGElement} drawing
 * @param {string[]} caption The first line names the file.
 */
export function saveSVG(drawing, caption) {
  download(fileOf(drawing, caption), caption[0], "svg");
}

/**
 * @param {SVGSVGElement} drawing
 * @param {string[]} caption The first line names the file.
 */
export async function savePNG(drawing, caption) {
  const image = html("img", { src: URL.createObjectURL(fileOf(drawing, caption)) });
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    download(await canvas.convertToBlob(), caption[0], "png");
  } catch (error) {
    toast(`Not saved: ${messageOf(error)}`);
  }
  URL.revokeObjectURL(image.src);
}
