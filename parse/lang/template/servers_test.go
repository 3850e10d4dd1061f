package template_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
)

func lower(name, src string) *ir.File {
	i := slices.IndexFunc(lang.Templates, func(l *ir.Language) bool {
		return slices.ContainsFunc(l.Extensions, func(ending string) bool { return strings.HasSuffix(name, ending) })
	})
	return lang.Templates[i].Lower(name, []byte(src))
}

func TestBrokenServerTemplatesAreReportedAtTheirLine(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"a.erb", "\n<%= a(", "never closed"},
		{"a.erb", "\n<%= a(1 %>", ""},
		{"a.j2", "\n{{ a", "never closed"},
		{"a.j2", "\n{% for a in b %}", "never ended"},
		{"a.twig", "\n{% endfor %}", "ends nothing"},
		{"a.twig", "\n{{ " + strings.Repeat("(", 500) + " }}", "too deep"},
		{"a.blade.php", "\n@if (a(", "nothing closes"},
		{"a.blade.php", "\n@if (a) b", "never ended"},
		{"a.blade.php", "\n@endforeach", "ends nothing"},
		{"a.blade.php", "\n{{ a b }}", ""},
		{"a.blade.php", "\n" + strings.Repeat("@if(a) ", 500), "too deep"},
		{"a.cshtml", "\n@{ a();", "nothing closes"},
		{"a.cshtml", "\n@* a", "never closed"},
		{"a.razor", "\n" + strings.Repeat("@if (a) { <p>", 500), "too deep"},
		{"a.gohtml", "\n{{ if .A }}", "unexpected EOF"},
		{"a.gohtml", "\n" + strings.Repeat("{{if .}}", 500) + strings.Repeat("{{end}}", 500), "too deep"},
	} {
		f := lower(c.name, c.src)
		var found []string
		for _, d := range f.Diagnostics {
			if d.Line == 2 {
				found = append(found, f.Str(d.Message))
			}
		}
		if all := fmt.Sprint(found); found == nil || !strings.Contains(all, c.want) || strings.Contains(all, "__") {
			t.Errorf("%s, %.40q: line 2 has %q, want %q", c.name, c.src, found, c.want)
		}
	}
}

// pages call WANTED on line 3.
var pages = map[string]string{
	"a.erb":       "é <%# a %>\n<% if a -%>\n é <%== b.wanted(1) %>\n<% end %>",
	"a.j2":        "é {# a #}\n{% if a\n%} é {{ b.wanted(1)|safe }}\n{% endif %}",
	"a.twig":      "é {# a #}\n{% if a\n%} é {{ b.wanted(1)|raw }}\n{% endif %}",
	"a.blade.php": "é {{-- a --}}\n@if ($a)\n é {!! $b->wanted(1) !!}\n@endif",
	"a.cshtml":    "@model B\n@if (a) {\n @: é @Model.wanted(1)\n}",
	"a.gohtml":    "é {{/* a */}}\n{{ if .A -}}\n é {{ .B.wanted 1 }}\n{{ end }}",
}

func TestCallsLieWhereTheyAreWrittenWithAnyLineEnd(t *testing.T) {
	for name, page := range pages {
		for _, src := range []string{page, strings.ReplaceAll(page, "\n", "\r\n")} {
			f := lower(name, src)
			i := slices.IndexFunc(f.Sites, func(s ir.Site) bool { return f.LastName(s.Expr) == "wanted" })
			if i < 0 || len(f.Diagnostics) > 0 {
				t.Fatalf("%q: no call, or %d diagnostics", src, len(f.Diagnostics))
			}
			if at, col := f.Sites[i].Span, strings.Index(strings.Split(src, "\n")[2], "wanted"); at.Line != 3 || int(at.Col) != col {
				t.Errorf("%q: the call is at %v, want 3:%d", src, at, col)
			}
			if f.Decls[0].BodyHash != lower(name, page).Decls[0].BodyHash || f.Decls[0].BodyHash == lower(name, src+"text").Decls[0].BodyHash {
				t.Errorf("%q: the hash must follow the text, and not its line ends", src)
			}
			isRaw := func(x ir.Expr) bool { return x.Kind == ir.Builtin && f.Str(ir.Str(x.A)) == ir.Unescaped }
			if got, want := slices.ContainsFunc(f.Exprs, isRaw), name != "a.cshtml" && name != "a.gohtml"; got != want {
				t.Errorf("%q: it prints something unescaped: %v", src, got)
			}
		}
	}
}

var fragments = strings.Split(`<%¦<%=¦<%==¦-%>¦%>¦=¦-¦{{¦}}¦{%¦%}¦{#¦#}¦{!!¦!!}¦{{--¦--}}¦<?php ¦?>¦@¦@if(¦@if (a) {¦@else¦else {¦@endif¦@php¦@endphp¦@each(¦@use(¦@inject(¦@inject ¦`+
	`@include(¦@forelse(a as b)¦@empty¦@verbatim¦@code {¦@{¦@(¦@*¦*@¦@:¦@<¦@model ¦@section ¦@using ¦@layout ¦Layout = ¦<x-a ¦ :a="¦ :$¦ wire:click="¦<A ¦<p ¦</p>¦<!--¦ @onclick="¦ asp-for="¦>¦<¦`+
	`{% for ¦{% macro ¦{% include ¦{% from ¦{% load ¦{% set ¦{% with ¦{% endmacro %}¦{{define "a"}}¦{{define "b"}}¦{{block "c" .}}¦{{range .A}}¦{{else}}¦{{else if .A}}¦{{end}}¦{{template "a" $.B}}¦{{.A.B}}¦`+
	"(¦)¦[¦]¦{¦}¦\"¦'¦,¦;¦.¦|¦:¦\\¦//¦/*¦ ¦\n¦a¦é¦$a¦ in ¦ as ", "¦")

func checkAnyText(t *testing.T, src string) {
	for _, name := range []string{"a.erb", "a.j2", "a.twig", "a.blade.php", "a.cshtml", "A.razor", "a.gohtml"} {
		f := lower(name, src)
		if i := slices.IndexFunc(f.Positions, func(p ir.Pos) bool { return int(p) > len(src)+1 }); i >= 0 {
			t.Fatalf("%s, %q: a name is at %d", name, src, f.Positions[i])
		}
		for _, s := range f.Sites {
			if s.Span.Line == 0 || int(s.Span.EndLine) > len(f.Lines) {
				t.Fatalf("%s, %q: a site is at %v", name, src, s.Span)
			}
		}
	}
}

// FuzzServerTemplates takes each byte for a fragment.
func FuzzServerTemplates(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		picks := make([]byte, random.IntN(14))
		for i := range picks {
			picks[i] = byte(random.IntN(len(fragments)))
		}
		f.Add(picks)
	}
	f.Fuzz(func(t *testing.T, picks []byte) {
		var src strings.Builder
		for _, pick := range picks {
			src.WriteString(fragments[int(pick)%len(fragments)])
		}
		checkAnyText(t, src.String())
	})
}

// BenchmarkHostile should give about the same speed at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, worst := range []string{
		"a.erb <%", "a.erb <%=a%>", "a.j2 {{", "a.j2 {#", "a.j2 {{'", "a.j2 {%raw%}", "a.j2 {%set a=b%}", "a.twig {{a.b|c}}", "a.twig {%macro a()%}{%endmacro%}",
		"a.blade.php {{", "a.blade.php @if(", "a.blade.php @php ", "a.blade.php <x-a b='", "a.blade.php <x-a :b='1'/>", "a.blade.php @a()", "a.blade.php @end",
		"a.cshtml @(", "a.cshtml @a(", "a.cshtml @{", "a.cshtml <!--", "a.cshtml @a ", "a.cshtml @model ", "a.cshtml <a b=\"", "A.razor <A/>", "A.razor @if(a){}@**@",
		"a.gohtml {{.A}}", "a.gohtml {{if .}}", "a.gohtml {{define \"a\"}}{{end}}", "a.gohtml {{template \"a\" .}}",
	} {
		name, text, _ := strings.Cut(worst, " ")
		for _, size := range []int{30 << 10, 300 << 10} {
			b.Run(fmt.Sprint(worst, size), func(b *testing.B) {
				src := strings.Repeat(text, size/len(text))
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					lower(name, src)
				}
			})
		}
	}
}
