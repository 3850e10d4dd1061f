// The calls that Go makes. This runs after the bundle.
'use strict';

/**
 * @typedef {{line: number, column: number, message: string}} Problem
 * @typedef {{start: number, end: number}} Range
 * @typedef {{type: string, text: string, range: Range}} Label
 * @typedef {{type: string, range: Range, name?: string, nameRange?: Range, dataRange?: Range, edgeId?: string, label?: Label, title?: Label, children?: Syntax[]}} Syntax
 * @typedef {{diagramType: string, errors: Problem[], warnings: string[], mend?: {code: string, changes: string[]}, svg?: string, failure?: string}} Reply
 */

/** @param {number} maxCharacters @param {number} maxEdges */
function configure(maxCharacters, maxEdges) {
  mermaid.initialize({
    maxTextSize: maxCharacters,
    maxEdges,
    securityLevel: 'strict',
    deterministic: true,
    flowchart: { minNodeWidth: 0, wrappingWidth: 400 }, // by default 13 pads short names and breaks long ones
    class: { hideEmptyMembersBox: true },
    output: { cssVariables: false }, // literal colours, which every SVG reader understands
  });
}

/** @param {string} code @param {number} offset @param {string} message @returns {Problem} */
function problemAt(code, offset, message) {
  const lines = code.slice(0, offset).split('\n');
  return { line: lines.length, column: lines.at(-1).length + 1, message };
}

/**
 * Finds each `@` that Mermaid 11 takes for the end of an edge id: one in the first word
 * of an unquoted label, when that word touches its bracket or bar.
 * @param {string} code @param {Syntax} node @returns {Problem[]}
 */
function strayAtSigns(code, node) {
  const found = (node.children ?? []).flatMap((child) => strayAtSigns(code, child));
  const label = node.label ?? node.title;
  if (label?.type !== 'text' || !label.range) return found;
  const { start, end } = label.range;
  const opener = node.type === 'Edge' ? /\|/ : /[[({>/\\-]/;
  const word = /^[^\s"@]*@/.exec(code.slice(start, end));
  if (word && opener.test(code[start - 1])) {
    const message = 'Mermaid 11 (GitHub, Kroki) reads this `@` as the end of an edge id; put the label in quotes, e.g. `A["a@b"]`.';
    found.push(problemAt(code, start + word[0].length - 1, message));
  }
  return found;
}

/** @param {string} code @returns {string} */
function typeOf(code) {
  try {
    return mermaid.detectType(code);
  } catch {
    return '';
  }
}

/**
 * Mermaid leaves the background to the page, and a file has no page: a dark theme would be
 * light lines on white.
 * @param {string} code @returns {Promise<string>}
 */
async function svgOf(code) {
  const { config } = await mermaid.prepare(code);
  const dark = /dark/.test(config.theme) || config.themeVariables?.darkMode;
  const { svg } = await mermaid.render('diagram', code);
  return svg.replace(/^(<svg[^>]*? style=")/, `$1background-color:${dark ? '#1e1e24' : '#ffffff'};`);
}

/** The types whose data is worked out, and refused, only while they are drawn. */
const CHECKED_BY_DRAWING = /^(gantt|quadrant|radar)/;

/** @param {string} code @param {boolean} draw @returns {Promise<Reply>} */
async function check(code, draw) {
  try {
    const { diagramType, warnings } = await mermaid.parse(code);
    const { parse } = await mermaid.prepare(code);
    const losses = lossesOf(code, diagramType, parse);
    const reply = { diagramType, errors: losses.map((l) => problemAt(code, l.at, l.message)), warnings: [], mend: mendOf(code, losses) };
    if (diagramType.startsWith('flowchart') && code.includes('@')) reply.errors.push(...strayAtSigns(code, parse.ast));
    for (const { code: kind, message, range } of CHECKED_BY_DRAWING.test(diagramType) ? (await mermaid.render('trial', code)).warnings : warnings) {
      if (OMISSIONS.has(kind)) reply.errors.push(problemAt(code, range?.start ?? 0, message));
      else reply.warnings.push(message);
    }
    reply.errors.sort((a, b) => a.line - b.line || a.column - b.column);
    if (draw && reply.errors.length === 0) reply.svg = await svgOf(code);
    return reply;
  } catch (error) {
    // Anything else, such as a full heap, says nothing about the diagram.
    if (error?.name !== 'MermaidError' || error.cause instanceof InternalError) return { failure: String(error?.cause ?? error) };
    const message = error.code === 'UNSUPPORTED_DIAGRAM' && typeOf(code) === ''
      ? 'No diagram type detected; the text must start with one, such as `flowchart TB` or `sequenceDiagram`.'
      : error.shortMessage ?? error.message;
    return { diagramType: typeOf(code), errors: [{ line: error.line ?? 1, column: error.column ?? 1, message }] };
  }
}

/** The JSON of the last Reply; empty until pending jobs have run. */
var outcome = '';

/** @param {string} code @param {boolean} draw */
function begin(code, draw) {
  outcome = '';
  check(code, draw).then((reply) => { outcome = JSON.stringify(reply); });
}
