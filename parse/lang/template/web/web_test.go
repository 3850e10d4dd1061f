package web_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/template/web"
)

var languages = map[string]*ir.Language{"vue": web.Vue, "svelte": web.Svelte, "astro": web.Astro, "ejs": web.EJS}

func TestBrokenTemplatesAreReportedAtTheirLine(t *testing.T) {
	for _, c := range []struct{ language, src, want string }{
		{"vue", "<template>\n{{ a(", "nothing closes"},
		{"vue", "<template>\n<p :a=\"b +\" />\n</template>", ""},
		{"vue", "<template>\n<p v-for=\"a\" /></template>", "a loop needs"},
		{"vue", "<script></script>\n<template lang=\"pug\">p {{ a() }}</template>", "not read"},
		{"vue", "\n<script>a()", "nothing closes"},
		{"svelte", "\n{#if a}", "nothing closes this block"},
		{"svelte", "\n{/if}", "closes no block"},
		{"svelte", "\n<p a=\"{b\">", "nothing closes"},
		{"astro", "\n" + strings.Repeat("{<a>", 500), "nested too deeply"},
		{"ejs", "\n<% a(", "nothing closes"},
		{"ejs", "\n<%= a b %>", ""},
	} {
		f := languages[c.language].Lower("a."+c.language, []byte(c.src))
		var found []string
		for _, d := range f.Diagnostics {
			if d.Line == 2 {
				found = append(found, f.Str(d.Message))
			}
		}
		if found == nil || !strings.Contains(fmt.Sprint(found), c.want) {
			t.Errorf("%.40q: line 2 has %q, want %q", c.src, found, c.want)
		}
	}
}

func TestOnlyUnescapedOutputIsMarked(t *testing.T) {
	for key, src := range map[string]string{
		"vue":    `<template><p v-html="raw" :title="safe">{{ safe }}</p></template>`,
		"svelte": `{safe} {@html raw}`,
		"astro":  `<p set:html={raw} set:text={safe} />`,
		"ejs":    `<%= safe %><%- raw %><%- include("safe") %>`,
	} {
		f := languages[key].Lower("a."+key, []byte(src))
		var shown []string
		for _, x := range f.Exprs {
			if callee := x.X(); x.Kind == ir.Call && f.Exprs[callee].Kind == ir.Builtin && f.Str(ir.Str(f.Exprs[callee].A)) == ir.Unescaped {
				shown = append(shown, f.Str(ir.Str(f.Exprs[f.List(x.Items())[0]].A)))
			}
		}
		if fmt.Sprint(shown) != "[raw]" {
			t.Errorf("%s shows %q unescaped", key, shown)
		}
	}
}

var fragments = strings.Split(`<template>|</template>|<script setup>|</script>|<script>|<style>|<Aa |<a-b |<p |</p>|>|/>|<|</|<>|<!--|-->|{{|}}|{|}|"|'|=|`+
	"`|\n|---| |:|.|#|@|[|]|(|)|,|v-for=|v-if=|v-|v-on:|v-pre |ref=|:is=|slot-scope=|a in b|a \x7c b(|&amp;|{#if |{#each | as |{#await | then |{:else|{:then |{/if}|{/each}|"+
	`{@const |{#snippet |on:|use:|let:|bind:|{@attach |<svelte:component this=|<%|<%=|%>|-%>|include |a|é|/*|//|\`, "|")

func TestAnyTextGivesFactsWithinIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var src strings.Builder
		if random.IntN(2) == 0 {
			src.WriteString("<template><Aa ")
		}
		for range random.IntN(16) {
			src.WriteString(fragments[random.IntN(len(fragments))])
		}
		for key, language := range languages {
			f := language.Lower("a."+key, []byte(src.String()))
			for _, p := range f.Positions {
				if int(p) > src.Len()+1 {
					t.Fatalf("%s, %q: a name is at %d", key, src.String(), p)
				}
			}
			for _, s := range f.Sites {
				if s.Span.Line == 0 || int(s.Span.EndLine) > len(f.Lines) {
					t.Fatalf("%s, %q: a site is at %v", key, src.String(), s.Span)
				}
			}
		}
	}
}

// BenchmarkHostile should give about the same speed at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, worst := range []string{
		"vue:{{", "vue:<a>", "vue:</a>", "vue:<A :a=\"b\"/>", "vue:<a v-pre>", "vue:{{a|b}}", "vue:<a b ", "svelte:{", "svelte:{#if a}", "svelte:<A {a}/>{:else}",
		"astro:{<a>", "astro:<a>{b}", "ejs:<%", "ejs:<%=a()%>",
	} {
		key, text, _ := strings.Cut(worst, ":")
		for _, size := range []int{50 << 10, 500 << 10} {
			b.Run(fmt.Sprint(worst, size), func(b *testing.B) {
				src := []byte("<template>" + strings.Repeat(text, size/len(text)))
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					languages[key].Lower("a."+key, src)
				}
			})
		}
	}
}
