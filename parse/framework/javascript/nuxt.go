package javascript

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const (
	nuxtConfig = "nuxt.config"
	// nuxtNames are the commonest of those that it imports for every file.
	nuxtNames = "useNuxtApp useRoute useRouter useState useAsyncData useLazyAsyncData useCookie useHead useSeoMeta useRuntimeConfig useAppConfig " +
		"navigateTo abortNavigation createError showError definePageMeta defineNuxtPlugin defineNuxtRouteMiddleware"
)

var nuxt = &fw.Framework{
	Name:      "Nuxt",
	Languages: scripts,
	Flows:     nuxtFlows,
	Macros: []ir.MacroRule{
		{Name: nuxtConfig, Effect: ir.NamesSourceFolder, Target: "srcDir", Result: "app"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.AliasesPath, Target: "~ @", Result: "app ."},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.AliasesPath, Target: "~~ @@", Result: "."},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.AliasesPath, Target: "#shared", Result: "shared"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.AliasesPath, Target: "#server", Result: "server"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.SharesFolder, Target: ".", Result: "app/composables app/utils app/stores composables utils stores"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.SharesFolder, Target: "server", Result: "server/utils app/server/utils"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.SharesFolder, Target: ". server", Result: "shared/utils shared/types"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.SharesTagsIn, Target: ".", Result: "components app/components"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.SharesImport, Target: vueNames, Result: "vue"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.SharesImport, Target: "defineStore storeToRefs", Result: "pinia"},
		{Name: nuxtConfig, Effect: ir.LeavesHints, Hint: ir.SharesImport, Target: nuxtNames, Result: "nuxt"},
		{Name: "provide", Effect: ir.FillsTemplates, Target: "$", Result: "plugins"},
		{Name: "inject", Effect: ir.FillsTemplates, Target: "$", Result: "plugins"},
		{Name: "#imports", Effect: ir.OnlyMacros},
		{Name: "#components", Effect: ir.OnlyMacros | ir.ListsTags},
	},
	Prelude: `
-- global.ts --
declare function $fetch(url, options?); declare namespace $fetch { function create(options); function raw(url, options?); }
declare function useFetch(url, options?); declare function useLazyFetch(url, options?);
`,
	Exports: []fw.Export{
		{Names: "default", Under: "server/api server/routes", OnlyFunctions: true, Route: fileRoute},
	},
	Clients: []fw.Client{{Calls: []fw.ClientCall{fetch("$fetch useFetch")}}},
}
