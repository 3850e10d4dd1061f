// Finds what Mermaid parses and then cannot draw, or leaves out of the picture. It reads the
// engine's own syntax tree, and runs after the bundle.
'use strict';

/**
 * @typedef {Range & {text: string}} Edit
 * @typedef {{at: number, message: string, change?: string, edits?: Edit[]}} Loss With edits, it has a mend.
 * @typedef {{name: string, kind: string, range: Range}} Mention
 * @typedef {{mention: Syntax, statement?: Syntax, group: Syntax}} Membership
 */

/** The codes of the warnings by which Mermaid says that it left something out. */
const OMISSIONS = new Set([
  'BLOCK_TRUNCATED', 'GANTT_UNRESOLVED_TASK', 'PACKET_TRUNCATED', 'PIE_DUPLICATE_SLICE', 'PIE_VALUE_TOO_LARGE',
  'QUADRANT_POINT_INVALID', 'RADAR_CURVE_SKIPPED', 'REQUIREMENT_UNKNOWN_NODE', 'SEQUENCE_UNKNOWN_PARTICIPANT',
]);

/** @param {Range} inner @param {Range} outer */
const within = (inner, outer) => inner.start >= outer.start && inner.end <= outer.end;

/** A diagram that parses. */
class Parsed {
  /** @param {string} code @param {{ast: Syntax, symbols?: Mention[]}} parse */
  constructor(code, { ast, symbols }) {
    this.code = code;
    this.ast = ast;
    this.symbols = symbols ?? [];
    this.taken = new Set(code.match(/\w+/g));
    /** @type {Map<string, Syntax[]>} */
    this.byType = new Map();
    const visit = (/** @type {Syntax} */ node) => {
      if (!this.byType.has(node.type)) this.byType.set(node.type, []);
      this.byType.get(node.type).push(node);
      node.children?.forEach(visit);
    };
    if (ast) visit(ast);
  }

  /** @param {...string} types @returns {Syntax[]} */
  all(...types) { return types.flatMap((type) => this.byType.get(type) ?? []); }

  /** @param {Range} range */
  text({ start, end }) { return this.code.slice(start, end); }

  /** @param {number} offset @returns {Range} */
  restOfLine(offset) {
    const end = this.code.indexOf('\n', offset);
    return { start: offset, end: end < 0 ? this.code.length : end };
  }

  /** @param {string} name */
  freshID(name) {
    const stem = name.replace(/\W+/g, '') || 'id';
    let n = 1;
    while (this.taken.has(`${stem}_${n}`)) n++;
    this.taken.add(`${stem}_${n}`);
    return `${stem}_${n}`;
  }

  /** @param {string} statement @returns {Edit} */
  append(statement) {
    const end = this.code.trimEnd().length;
    return { start: end, end, text: `\n${/\n([ \t]+)\S/.exec(this.code)?.[1] ?? ''}${statement}` };
  }

  /** @param {Mention[]} mentions @param {((id: string) => string)=} declare @returns {Edit[]} */
  rename(mentions, declare) {
    const id = this.freshID(mentions[0].name);
    const edits = mentions.map(({ range }) => ({ ...range, text: id }));
    return declare ? [...edits, this.append(declare(id))] : edits;
  }
}

/**
 * Returns each ring of groups that lie inside one another.
 * @param {Map<string, Membership>} memberships by the member's name @returns {Membership[][]}
 */
function rings(memberships) {
  const found = [], seen = new Set();
  for (let name of memberships.keys()) {
    const path = [];
    for (; memberships.has(name) && !seen.has(name); name = memberships.get(name).group.name) {
      seen.add(name);
      path.push(name);
    }
    if (path.includes(name)) found.push(path.slice(path.indexOf(name)).map((member) => memberships.get(member)));
  }
  return found;
}

/**
 * Groups that link to each other from the inside: the links move out, and their other ends stay.
 * @param {Parsed} d @param {Membership[]} ring @param {string} noun @returns {Loss}
 */
function mutualNesting(d, ring, noun) {
  const names = ring.map((m) => m.mention.name), statements = [...new Set(ring.map((m) => m.statement).filter(Boolean))];
  const movable = !/^\s*linkStyle\s+\d/m.test(d.code) && !statements.some((s) => d.text(s.range).includes('[*]')); // both go by position
  return {
    at: ring[0].mention.range.start,
    message: `The ${noun}s \`${names.join('`, `')}\` are each named inside another, so Mermaid 11 cannot draw them; write the links between them outside the ${noun}s.`,
    change: `moved a link out of a ${noun}`,
    edits: movable ? statements.flatMap((s) => {
      const staying = s.children.filter((end) => end.name && !names.includes(end.name)).map((end) => end.name);
      return [{ ...s.range, text: staying.join(' & ') }, d.append(d.text(s.range))];
    }) : [],
  };
}

/** Subgraphs share their ids with nodes and with each other. @param {Parsed} d @returns {Loss[]} */
function subgraphClashes(d) {
  /** @type {Map<Syntax, Loss>} */
  const renamed = new Map();
  const rename = (/** @type {Syntax} */ group, /** @type {Syntax} */ where, /** @type {string} */ message) => {
    if (renamed.has(group)) return;
    const head = d.restOfLine(group.range.start), id = d.freshID(group.name);
    const [, keyword, name, bracket] = /^(subgraph\s+)("[^"]*"|[^\s[;]*)(\s*\[)?/.exec(d.text(head));
    const start = head.start + keyword.length;
    const edits = [{ start, end: start + name.length, text: bracket ? id : `${id}["${group.name}"]` }];
    renamed.set(group, { at: where.range.start, message, change: 'gave a subgraph an id of its own', edits });
  };
  /** @type {Map<string, Syntax>} */
  const groups = new Map();
  for (const group of d.all('Subgraph')) {
    const first = groups.get(group.name);
    if (!first) groups.set(group.name, group);
    else if (first.title?.text !== group.title?.text && group.title?.text !== group.name || within(group.range, first.range)) {
      rename(group, group, `Two subgraphs have the id \`${group.name}\`, so only one is drawn; give each its own id.`);
    }
  }
  const shared = (/** @type {string} */ name) => `\`${name}\` is the id of both a node and a subgraph, so the node is not drawn; give the subgraph another id.`;
  for (const node of d.all('Node')) {
    const group = groups.get(node.name);
    const label = node.label?.text ?? (node.dataRange && /\blabel\s*:\s*"?([^",}]*)/.exec(d.text(node.dataRange))?.[1]);
    if (group && label && label.trim() !== group.title?.text.trim()) rename(group, node, shared(node.name));
  }
  if (renamed.size > 0) return [...renamed.values()];

  /** @type {Map<string, Membership>} A node belongs to the first subgraph to end that names it. */
  const memberships = new Map();
  for (const group of d.all('Subgraph').sort((a, b) => a.range.end - b.range.end)) {
    for (const child of group.children) {
      for (const mention of child.type === 'Chain' ? child.children : [child]) {
        if (groups.has(mention.name) && !memberships.has(mention.name)) memberships.set(mention.name, { mention, group, statement: child.type === 'Chain' ? child : undefined });
      }
    }
  }
  const mutual = [];
  for (const ring of rings(memberships)) {
    const own = ring.find((m) => m.statement && within(m.mention.range, groups.get(m.mention.name).range));
    if (own) rename(groups.get(own.mention.name), own.mention, shared(own.mention.name));
    else mutual.push(mutualNesting(d, ring, 'subgraph'));
  }
  return [...renamed.values(), ...mutual];
}

/** @param {Parsed} d @returns {Loss[]} */
function edgeClashes(d) {
  const edges = new Set(d.all('Edge').map((edge) => edge.edgeId));
  return d.all('Node').filter((node) => node.label && edges.has(node.name)).map((node) => ({
    at: node.range.start,
    message: `\`${node.name}\` is the id of both a node and an edge, so the node is not drawn; give one of them another id.`,
  }));
}

/** @param {Syntax} group @returns {Syntax[]} its statements, in whatever region */
const statementsOf = (group) => (group.children ?? []).flatMap((child) => (child.type === 'Region' ? statementsOf(child) : child));

/** A composite state cannot be a state inside itself. @param {Parsed} d @returns {Loss[]} */
function compositeClashes(d) {
  const groups = new Map(d.all('Composite').reverse().map((group) => [group.name, group]));
  /** @type {Map<string, Membership>} A state belongs to the last composite that names it. */
  const memberships = new Map();
  const visit = (/** @type {Syntax} */ group) => {
    for (const child of statementsOf(group)) {
      const statement = child.type === 'Transition' ? child : undefined;
      for (const mention of statement?.children ?? [child]) {
        if (group.name && groups.has(mention.name) && mention.type !== 'Note') memberships.set(mention.name, { mention, statement, group });
      }
      if (child.type === 'Composite') visit(child);
    }
  };
  visit(d.ast);
  return rings(memberships).map((ring) => {
    const own = ring.find(({ mention }) => mention !== groups.get(mention.name) && within(mention.range, groups.get(mention.name).range));
    if (!own) return mutualNesting(d, ring, 'composite state');
    const { name, range, nameRange } = groups.get(own.mention.name);
    const inner = d.symbols.filter((s) => s.kind === 'state' && s.name === name && within(s.range, { start: nameRange.end, end: range.end }));
    return {
      at: own.mention.range.start,
      message: `The state \`${name}\` is inside itself, so it cannot be drawn; give the inner one another id.`,
      change: 'gave an inner state an id of its own',
      edits: inner.length > 0 ? d.rename(inner, (id) => `state "${name}" as ${id}`) : [],
    };
  });
}

/** @param {Parsed} d @returns {Loss[]} */
function emptyRegions(d) {
  return d.all('Composite').map(statementsOf).flatMap((children) => children.filter((child, i) =>
    child.type === 'Divider' && (i === 0 || i === children.length - 1 || children[i - 1].type === 'Divider'),
  )).map(({ range }) => ({
    at: range.start,
    message: 'Mermaid 11 cannot draw a `--` that has no state on one side; remove it.',
    change: 'dropped a divider that divides nothing',
    edits: [{ ...range, text: '' }],
  }));
}

/** @param {Parsed} d @returns {Loss[]} */
function earlyNotes(d) {
  const notes = d.all('Note').filter((note) => note.children?.length > 0), inNotes = new Set(notes.map((note) => note.children[0]));
  /** @type {Map<string, number>} */
  const starts = new Map();
  for (const state of d.all('State', 'Composite').filter((s) => !inNotes.has(s))) {
    starts.set(state.name, Math.min(state.range.start, starts.get(state.name) ?? Infinity));
  }
  return notes.flatMap(({ range, children: [{ name }] }) => (starts.get(name) < range.start ? [] : [{
    at: range.start,
    message: `Mermaid 11 cannot draw a note that comes before its state; name \`${name}\` above it.`,
    change: 'put a note after its state',
    edits: starts.has(name) ? [{ ...range, text: '' }, d.append(d.text(range))] : [{ start: range.start, end: range.start, text: `${name}\n` }],
  }]));
}

/** @param {Parsed} d @returns {Loss[]} */
function namelessSubgraphs(d) {
  return d.all('Subgraph').map(({ range }) => d.restOfLine(range.start)).filter((head) => d.text(head).trim() === 'subgraph').map((head) => ({
    at: head.start,
    message: 'Mermaid 11 cannot draw a subgraph that has no name; give it one.',
    change: 'gave a subgraph an id of its own',
    edits: [{ ...head, text: `subgraph ${d.freshID('group')}[" "]` }],
  }));
}

/** @param {Parsed} d @returns {Loss[]} */
function namespaceClashes(d) {
  const classes = new Set(d.symbols.filter((s) => s.kind === 'class').map((s) => s.name));
  return d.symbols.filter((s) => s.kind === 'namespace' && classes.has(s.name)).map(({ name, range }) => ({
    at: range.start,
    message: `\`${name}\` is the name of both a class and a namespace, which Mermaid 11 cannot draw; give one of them another name.`,
    change: 'gave a namespace an id of its own',
    edits: [{ ...range, text: d.freshID(name) + (d.code[range.end] === '[' ? '' : `["${name}"]`) }],
  }));
}

/**
 * Mermaid 11 keeps nodes in plain objects, so it trips over ids such as `constructor`; and
 * the top of a state diagram has the id `root`.
 * @param {Parsed} d @param {'node' | 'state' | 'class'} kind @returns {Loss[]}
 */
function reservedIDs(d, kind) {
  const reserved = d.symbols.filter((s) => s.kind === kind && (s.name in Object.prototype || kind === 'state' && s.name === 'root'));
  return [...new Set(reserved.map((s) => s.name))].map((name) => {
    const mentions = reserved.filter((s) => s.name === name);
    const labelled = {
      node: d.all('Node').some((n) => n.name === name && (n.label || n.dataRange)),
      state: new RegExp(`\\sas\\s+${name}\\b|^\\s*${name}\\s*:[^:]`, 'm').test(d.code),
      class: d.code.includes(`${name}[`),
    }[kind];
    const declare = (/** @type {string} */ id) => ({ node: `${id}["${name}"]`, state: `state "${name}" as ${id}`, class: `class ${id}["${name}"]` })[kind];
    return {
      at: mentions[0].range.start,
      message: `Mermaid 11 cannot draw a ${kind} with the id \`${name}\`; give it another id, and this name as its label.`,
      change: 'gave an id to a name that cannot be one',
      edits: d.rename(mentions, labelled ? undefined : declare),
    };
  });
}

/** A line that has a direction anywhere in it is read as nothing else. @param {Parsed} d @returns {Loss[]} */
function swallowedLines(d) {
  return d.all('Direction').flatMap(({ range }) => {
    const text = d.text(range), found = /(direction)(\s+)(T[BD]|BT|LR|RL)/i.exec(text);
    if (!found) return [];
    const before = text.slice(0, found.index), after = text.slice(found.index + found[0].length);
    if (!/\S/.test(before) && !/^\s*;\s*\w|[[({]|--|==/.test(after.replace(/(%%|\/\/|#).*/, ''))) return [];
    const at = range.start + found.index, space = at + found[1].length, end = at + found[0].length;
    const inLabel = /[[({|":]/.test(before.replace(/.*;/, ''));
    return [{
      at,
      message: `Mermaid reads this whole line as \`${found[0]}\`, and draws nothing of it; give a direction its own line, or in a label write the space as #32;.`,
      change: inLabel ? 'escaped the space after "direction"' : 'put a statement on its own line',
      edits: inLabel ? [{ start: space, end: space + found[2].length, text: '#32;' }] : [
        ...(/\S/.test(before) ? [{ start: at, end: at, text: '\n' }] : []),
        ...(/\w/.test(after) ? [{ start: end, end: end + /^[\s;]*/.exec(after)[0].length, text: '\n' }] : []),
      ],
    }];
  });
}

/**
 * Finds texts that a character ends early.
 * @param {Parsed} d @param {Syntax[]} statements @param {RegExp} cut matches what follows such a text @returns {Loss[]}
 */
function cutTexts(d, statements, cut) {
  return statements.flatMap(({ range }) => {
    const rest = d.restOfLine(range.start + d.text(range).trimEnd().length), text = d.text(rest);
    if (!cut.test(text)) return [];
    const mark = text.trim()[0];
    return [{
      at: rest.start + text.indexOf(mark),
      message: `This \`${mark}\` ends the text, so the rest is not drawn in it; write it as #${mark.charCodeAt(0)};.`,
      change: 'escaped punctuation that ends a text',
      edits: [{ ...rest, text: text.replace(/#\w+;|[#;]/g, (found) => (found.length > 1 ? found : `#${found.charCodeAt(0)};`)) }],
    }];
  });
}

/** Mermaid 11 reads the `-` that deactivates, and an `x` after it, as a cross arrow. @param {Parsed} d @returns {Loss[]} */
function crossedNames(d) {
  return d.all('Message').flatMap(({ range }) => {
    const found = /^[^:\n]*?(?:->>?|-[x)]) *-(?=x)/i.exec(d.text(range));
    if (!found) return [];
    const at = range.start + found[0].length;
    return [{
      at,
      message: 'Mermaid 11 (GitHub, Kroki) reads this `-x` as an arrow; put a space between the `-` and the name.',
      change: 'put a space before a name that starts with x',
      edits: [{ start: at, end: at, text: ' ' }],
    }];
  });
}

/** Mermaid 11 reads these words as statements wherever they stand. @param {Parsed} d @returns {Loss[]} */
function keywordNames(d) {
  const reserved = d.symbols.filter((s) => /^(links?|properties|details)$/i.test(s.name));
  const declared = (/** @type {string} */ name) => new RegExp(`^\\s*(participant|actor)\\s+${name}\\s+as\\s`, 'm').test(d.code);
  return [...new Set(reserved.map((s) => s.name))].map((name) => {
    const mentions = reserved.filter((s) => s.name === name);
    return {
      at: mentions[0].range.start,
      message: `Mermaid 11 (GitHub, Kroki) reads \`${name}\` as a keyword; give the participant another id, and this name as its label.`,
      change: 'gave an id to a name that cannot be one',
      edits: d.rename(mentions, declared(name) ? undefined : (id) => `participant ${id} as ${name}`),
    };
  });
}

/** In Mermaid 11, only a comma ends an argument of C4 that has no quotes. @param {Parsed} d @returns {Loss[]} */
function openArguments(d) {
  const statement = /^([ \t]*\w+[ \t]*\((?:(?:"[^"\n]*"|[^",\n])*,)*[ \t]*(?:\$\w+[ \t]*=[ \t]*)?)([^"$,\s][^",\n]*?)[ \t]*\)[ \t{]*\r?$/gm;
  return [...d.code.matchAll(statement)].map(({ index, 1: head, 2: last }) => ({
    at: index + head.length,
    message: 'Mermaid 11 (GitHub, Kroki) reads this argument past its `)`; put it in quotes.',
    change: 'quoted the last argument of a C4 statement',
    edits: [{ start: index + head.length, end: index + head.length + last.length, text: `"${last}"` }],
  }));
}

/**
 * @param {string} code @param {string} type
 * @param {{ast: Syntax, symbols?: Mention[]}} parse @returns {Loss[]}
 */
function lossesOf(code, type, parse) {
  const d = new Parsed(code, parse);
  if (type.startsWith('flowchart')) return [...swallowedLines(d), ...subgraphClashes(d), ...namelessSubgraphs(d), ...edgeClashes(d), ...reservedIDs(d, 'node')];
  if (type.startsWith('state')) {
    const labelled = d.all('Transition').filter((t) => t.label);
    return [...swallowedLines(d), ...compositeClashes(d), ...emptyRegions(d), ...earlyNotes(d), ...reservedIDs(d, 'state'), ...cutTexts(d, labelled, /^;(?!.*-->)\s*\w/)];
  }
  if (type.startsWith('class')) return [...swallowedLines(d), ...namespaceClashes(d), ...reservedIDs(d, 'class')];
  if (type === 'er') return swallowedLines(d);
  if (type === 'c4') return openArguments(d);
  if (type === 'sequence') return [...crossedNames(d), ...keywordNames(d), ...cutTexts(d, d.all('Message', 'Note'), /^#|^\s+#[^\s#]/)]; // " # " starts a comment
  return [];
}

/**
 * Applies the mends that do not overlap.
 * @param {string} code @param {Loss[]} losses @returns {{code: string, changes: string[]} | undefined}
 */
function mendOf(code, losses) {
  const chosen = [], changes = new Set();
  for (const { edits = [], change } of losses) {
    if (edits.length === 0 || edits.some((a) => chosen.some((b) => a.start < b.end && b.start < a.end))) continue;
    chosen.push(...edits);
    changes.add(change);
  }
  let mended = '', copied = 0;
  for (const { start, end, text } of chosen.sort((a, b) => a.start - b.start)) {
    mended += code.slice(copied, start) + text;
    copied = end;
  }
  return changes.size > 0 ? { code: mended + code.slice(copied), changes: [...changes] } : undefined;
}
