package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var zustand = &fw.Framework{
	Name:      "Zustand",
	Languages: scripts,
	Prelude: `
-- zustand.ts --
type StateCreator<T> = (set: (change: T | ((state: T) => T)) => void, get: () => T) => T;
interface StoreApi<T> { getState(): T; }
interface BoundStore<T> extends StoreApi<T> { (): T; <U>(select: (state: T) => U, equal?): U; }
interface Maker<T> { (make: StateCreator<T>): BoundStore<T>; }
declare function create<T>(): Maker<T>;
declare function create<T>(make: StateCreator<T>): BoundStore<T>;
declare function createStore<T>(): Maker<T>;
declare function createStore<T>(make: StateCreator<T>): StoreApi<T>;
declare function useStore<T, U>(store: StoreApi<T>, select: (state: T) => U): U;
-- zustand/middleware.ts --
declare function persist<F>(make: F, options?): F; declare function devtools<F>(make: F, options?): F; declare function subscribeWithSelector<F>(make: F): F;
-- zustand/middleware/immer.ts --
declare function immer<F>(make: F): F;
`,
}
