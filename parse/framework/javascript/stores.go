package javascript

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var vuex = &fw.Framework{
	Name:      "Vuex",
	Languages: scripts,
	Macros: slices.Concat(
		fw.Words("createStore Store").Are(ir.MacroRule{Module: "vuex", Effect: ir.MakesStore}),
		fw.Words("actions mutations getters").Are(ir.MacroRule{Effect: ir.HoldsKeyed}),
		fw.Words("getters rootGetters").Are(ir.MacroRule{Effect: ir.ReadsKeyed, Target: "getters"}),
		[]ir.MacroRule{
			{Name: "dispatch", Effect: ir.RunsKeyed, Target: "actions"},
			{Name: "commit", Effect: ir.RunsKeyed, Target: "mutations"},
			{Name: "mapActions", Effect: ir.MapsKeyed, Target: "actions"},
			{Name: "mapMutations", Effect: ir.MapsKeyed, Target: "mutations"},
			{Name: "mapGetters", Effect: ir.MapsKeyed | ir.ReadsKeyed, Target: "getters"},
		},
	),
}

var pinia = &fw.Framework{
	Name:      "Pinia",
	Languages: scripts,
	Macros: []ir.MacroRule{
		{Name: "defineStore", Effect: ir.TakesOptions, Result: "Store"},
		{Name: "state", Effect: ir.LendsResult},
		{Name: "actions", Effect: ir.LendsMembers},
		{Name: "getters", Effect: ir.LendsGetters},
		{Name: "mapState", Module: "pinia", Effect: ir.MapsKeyed},
		{Name: "mapWritableState", Effect: ir.MapsKeyed},
	},
	Prelude: `
-- pinia.ts --
interface StoreDefinition<T> { (pinia?): T; }
declare function defineStore<T>(options: T): StoreDefinition<T>;
declare function defineStore<T>(id: string, setup: (() => T) | T, options?): StoreDefinition<T>;
declare function storeToRefs<T>(store: T): T;
`,
}

// An action's creator stands for the reducer that it is made for, and a hook for its endpoint's function.
var reduxToolkit = &fw.Framework{
	Name:      "Redux Toolkit",
	Languages: scripts,
	Macros:    fw.Words("useLazy*Query use*InfiniteQuery use*Query use*Mutation").Are(ir.MacroRule{Effect: ir.Resembles, Target: "endpoints"}),
	Clients:   []fw.Client{{Modules: "@reduxjs/toolkit/query", Based: true, Calls: []fw.ClientCall{options("query infiniteQuery mutation", "EndpointBuilder")}}},
	Prelude: `
-- @reduxjs/toolkit.ts --
interface Slice<R, S> { actions: R; selectors: S; }
declare function createSlice<R, S>(options: { reducers: R; selectors?: S }): Slice<R, S>;
-- @reduxjs/toolkit/query.ts --
interface EndpointBuilder {
  query<R, A, F>(endpoint: { query?: F; queryFn?: F }): F; infiniteQuery<R, A, P, F>(endpoint: { query?: F; queryFn?: F }): F;
  mutation<R, A, F>(endpoint: { query?: F; queryFn?: F }): () => [F];
}
interface Api<E> { endpoints: E; injectEndpoints<M>(options: { endpoints: (build: EndpointBuilder) => M }): Api<M>; }
declare function createApi<E>(options: { endpoints: (build: EndpointBuilder) => E }): Api<E>;
-- @reduxjs/toolkit/query/react.ts --
export * from "@reduxjs/toolkit/query";
`,
}

// A mutation's trigger stands for the function that it runs.
var queries = &fw.Framework{
	Name:      "TanStack Query",
	Languages: scripts,
	Prelude: `
-- @tanstack/react-query.ts --
interface Mutation<F> { mutate: F; mutateAsync: F; }
declare function useMutation<D, E, V, C, F>(options: { mutationFn: F }, client?): Mutation<F>;
declare function useMutation<D, E, V, C, F extends Function>(run: F, options?): Mutation<F>;
-- @tanstack/vue-query.ts --
export * from "@tanstack/react-query";
-- react-query.ts --
export * from "@tanstack/react-query";
-- swr/mutation.ts --
export default function useSWRMutation<D, E, K, A, F>(key, run: F, options?): { trigger: F };
`,
}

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
