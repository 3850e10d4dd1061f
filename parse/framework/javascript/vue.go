package javascript

import (
	"slices"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// vueNames are those of its prelude that some bundlers import for every file.
const vueNames = "ref shallowRef computed reactive shallowReactive readonly toRef toRefs unref toValue markRaw toRaw defineComponent " +
	"watch watchEffect useTemplateRef useSlots useAttrs onUpdated onActivated onDeactivated h nextTick provide inject onMounted onUnmounted onBeforeMount onBeforeUnmount defineAsyncComponent"

var vue = &fw.Framework{
	Name:      "Vue",
	Languages: scripts,
	Macros: slices.Concat(
		fw.Words("defineComponent defineNuxtComponent defineCustomElement defineOptions").Are(ir.MacroRule{Effect: ir.TakesOptions, Result: "Vue"}),
		fw.Words("createApp createSSRApp Vue").Are(ir.MacroRule{Effect: ir.TakesOptions, Result: "Vue", Target: ".$root"}),
		fw.Words("extend component").Are(ir.MacroRule{Receiver: "Vue", Effect: ir.TakesOptions, Result: "Vue"}),
		fw.Words("h createVNode createApp createSSRApp mount shallowMount mountSuspended render renderSuspended hydrate").Are(ir.MacroRule{Effect: ir.TakesCallable}),
		fw.Words("data setup asyncData").Are(ir.MacroRule{Effect: ir.LendsResult}),
		fw.Words("mixins extends").Are(ir.MacroRule{Effect: ir.Inherits}),
		[]ir.MacroRule{
			{Name: "component", Receiver: "app", Effect: ir.TakesOptions, Result: "Vue"},
			{Name: "mixin", Receiver: "app", Effect: ir.TakesOptions, Result: "Vue", Target: "*"},
			{Name: "mixin", Receiver: "Vue", Effect: ir.TakesOptions, Result: "Vue", Target: "*"},
			{Name: "methods", Effect: ir.LendsMembers | ir.MarksOptions},
			{Name: "computed", Effect: ir.LendsGetters | ir.MarksOptions},
			{Name: "props", Effect: ir.LendsProps},
			{Name: "setup", Effect: ir.TakesProps},
			{Name: "watch", Effect: ir.ListsHooks},
			{Name: "components", Effect: ir.ListsTags},
			{Name: "directives", Effect: ir.ListsTags, Target: "v-"},
			{Name: "filters", Effect: ir.ListsTags, Target: "|"},
			{Name: "component", Effect: ir.RegistersTag},
			{Name: "directive", Effect: ir.RegistersTag, Target: "v-"},
			{Name: "filter", Receiver: "Vue", Effect: ir.RegistersTag, Target: "|"},
			{Name: "globalProperties", Effect: ir.FillsTemplates},
			{Name: "prototype", Receiver: "Vue", Effect: ir.FillsTemplates},
			{Name: "defineAsyncComponent", Effect: ir.LoadsLazily},
			{Name: "vite.config", Module: "unplugin-vue-components", Effect: ir.LeavesHints, Hint: ir.SharesTagsIn, Target: ".", Result: "src/components"},
			{Name: "vite.config", Module: "unplugin-auto-import", Effect: ir.LeavesHints, Hint: ir.SharesImport, Target: vueNames, Result: "vue"},
			{Name: "vite.config", Module: "unplugin-auto-import", Effect: ir.LeavesHints, Hint: ir.SharesFolder, Target: ".", Result: "src/composables src/stores src/utils"},
		},
	),
	Reflection: fw.Reflection{Hooks: []fw.Convention{{Names: ".install"}}},
	Prelude: `
-- global.ts --
declare function withDefaults<T>(props: T, defaults): T; declare function defineModel<T>(name?, options?): { value: T; __value__: T };
declare function defineEmits(events?): Function; declare function defineOptions(options); declare function defineSlots();
declare function $emit(event); declare function $t(key): string; declare function $tc(key): string; declare function $d(date): string; declare function $n(n): string;
-- vue.ts --
interface Ref<T> { value: T; __value__: T; }
type ShallowRef<T> = Ref<T>; type ComputedRef<T> = Ref<T>; type WritableComputedRef<T> = Ref<T>; type MaybeRef<T> = T | Ref<T>; type PropType<T> = T;
declare function ref<T>(value?: T): Ref<T>; declare function shallowRef<T>(value?: T): Ref<T>;
declare function computed<T>(get: (() => T) | { get(): T }): Ref<T>;
declare function reactive<T>(o: T): T; declare function shallowReactive<T>(o: T): T; declare function readonly<T>(o: T): T;
declare function markRaw<T>(o: T): T; declare function toRaw<T>(o: T): T; declare function unref<T>(o: T | Ref<T>): T;
interface InjectionKey<T> {} declare function inject<T>(key: InjectionKey<T> | string, otherwise?: T): T; declare function useTemplateRef<T>(key): Ref<T>;
declare function toRefs<T>(o: T): T; declare function defineComponent<T>(options: T): T;
-- @vue/composition-api.ts --
export * from "vue";
-- @nuxtjs/composition-api.ts --
export * from "vue";
`,
}
