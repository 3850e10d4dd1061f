// The answers of the server, as far as the page reads them. ai-docs/tools.md has those of the catalog.

/**
 * @typedef {{warnings?: string[]}} Answer
 * @typedef {{file_path: string, start_line: number, end_line: number}} Location
 * @typedef {{file_path: string, line: number, text?: string}} Site
 * @typedef {{id: string, kind: string, location?: Location, test?: boolean}} Row
 */

/**
 * @template T
 * @typedef {Answer & {total: number, next_cursor?: string, result: T[]}} List
 */

/**
 * @typedef {Row & {via: string, confidence?: string, call_sites?: Site[]}} Call
 * @typedef {Row & {uses: {line: number, role: string, text?: string}[]}} User
 * @typedef {Row & {line: number, text: string}} Match
 * @typedef {{total: number, result: (Site & {where: string})[]}} Mentions
 * @typedef {{node_id: string, kind: string, trust_level: string, description: string, location: Location,
 *   attributes?: {framework?: string, method?: string, path?: string}}} Route
 * @typedef {{node_id: string, location: Location, text: string}} Step
 * @typedef {{id: string, class: string, cwe: number, origin: string, confidence: string, callee: string, source: Step, sink: Step,
 *   entrypoints: {node_id: string, routes: string}[], unlisted_entrypoints?: number, guards: Step[], trace?: Step[], trace_truncated?: boolean}} Flow
 * @typedef {{kind: string, description: string, source: string, line?: number, resolved?: boolean, code_changed?: boolean,
 *   origin?: string, flow?: {id: string, class: string}}} Note
 * @typedef {Row & {findings: Note[], unlisted?: number, tainted?: boolean, orphaned?: boolean}} Noted
 * @typedef {Row & {used_by_files?: number}} Used
 * @typedef {{name: string, entrypoints?: number, files?: number}} Library
 * @typedef {{total: number}} Omissions
 * @typedef {Answer & {languages: string[], skipped_files: Omissions, parse_diagnostics: Omissions, call_resolution: {call_sites: number, unresolved: number},
 *   map: {starts: Used[], types: Used[], functions: Used[], frameworks: Library[], libraries: Library[]}}} Summary
 */

/**
 * @typedef {Row & {distance: number, reaches: string, entrypoint?: {routes: string}}} Affected
 * @typedef {Row & {change: string, changes?: string[], moved_to?: string, moved_from?: string}} Changed
 * @typedef {{file_path: string, change: string}} ChangedFile
 * @typedef {{node_id: string, description?: string}} ChangedRoute
 * @typedef {Answer & {total: number, next_cursor?: string, base_commit: string, counts: Record<string, number>,
 *   broken?: (Site & {id: string, reason: string, sure: boolean})[], new_flows?: Flow[], changed?: Changed[],
 *   test_files?: {file_path: string, distance: number, reaches: string}[], entrypoints?: Affected[], callers?: Affected[],
 *   unread?: {file_path: string, reason: string}[], uncovered?: ChangedFile[], configuration?: ChangedFile[],
 *   new_sink_paths?: {path: string[], entrypoint?: {routes: string}, sinks: (Site & {class: string})[]}[],
 *   entrypoint_changes?: Record<string, ChangedRoute[]>}} Impact
 */

/**
 * @typedef {{path: string, is_file?: boolean, loose?: boolean, files: number, test_files: number, lines: number, entrypoints: number, sinks: number}} Part
 * @typedef {{path: string, weight: number}} Neighbour
 * @typedef {Answer & {whole: Part, entries: Part[], boxes: Part[], arrows: {from: number, to: number, weight: number, cycle?: boolean}[],
 *   all_boxes: number, all_arrows: number, uses: Neighbour[], used_by: Neighbour[]}} Folder
 * @typedef {Row & {name: string, location: Location, nested?: boolean, entry?: boolean, sinks?: string[]}} Member
 * @typedef {Answer & {node: Member | null, owner?: Row, signature?: string, complexity?: number, entrypoints?: string[], dangerous?: string[],
 *   members?: Member[], bases?: Member[], heirs?: Member[]}} Declaration
 * @typedef {{text: string, class?: string, remark?: string, targets?: {id: string, kind: string, file?: string}[]}} Token
 * @typedef {{name: string, state: number, head?: string, texts?: string, works_ahead: boolean, preparing: string[]}} Edition
 */

/**
 * @typedef {object} Lists
 * @property {List<Row>} search_nodes
 * @property {List<Match>} search_code
 * @property {List<Call>} callers_of
 * @property {List<Call>} callees_of
 * @property {List<User> & {total_uses: number, mentions?: Mentions}} references_to
 * @property {List<Route>} attack_surface
 * @property {List<Flow> & {by_class: Record<string, number>, examined: {entrypoints: number, sinks: number, sinks_not_reached: number}}} taint_flows
 * @property {List<Noted>} findings
 * @property {List<Note>} annotations_of
 */

/**
 * @typedef {Lists & {graph_summary: Summary, change_impact: Impact, folder: Folder, declaration: Declaration, edition: Edition,
 *   source: Answer & {first: number, total: number, lines: Token[][]}, mermaid: {source: string}}} Answers
 * @typedef {Record<string, string | number | boolean | undefined>} Arguments
 * @typedef {{title: string, parts: import("./dom.js").Child[]}} View
 */

export {};
