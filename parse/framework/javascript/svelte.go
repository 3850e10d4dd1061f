package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var svelte = &fw.Framework{
	Name:      "Svelte",
	Languages: scripts,
	Prelude: `
-- global.ts --
declare function $state<T>(value?: T): T; declare function $derived<T>(value: T): T; declare function $bindable<T>(value?: T): T; declare function $effect(run);
declare namespace $state { function raw<T>(value?: T): T; function snapshot<T>(value: T): T; } declare namespace $derived { function by<T>(get: () => T): T; }
-- svelte.ts --
declare function getContext<T>(key): T; declare function setContext<T>(key, value: T): T; declare function untrack<T>(get: () => T): T;
-- svelte/store.ts --
interface Readable<T> { __value__: T; subscribe(run: (value: T) => any); }
interface Writable<T> extends Readable<T> { set(value: T); update(change: (value: T) => T); }
declare function writable<T>(value?: T, start?): Writable<T>; declare function readable<T>(value?: T, start?): Readable<T>;
declare function derived<T>(stores, make: (values) => T): Readable<T>; declare function get<T>(store: Readable<T>): T;
`,
}
