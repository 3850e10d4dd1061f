package jvm

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var lombok = &fw.Framework{
	Name:      "Lombok",
	Languages: "java",
	Reflection: fw.Reflection{
		Inert: "Data Getter Setter With Builder SuperBuilder *ArgsConstructor ToString EqualsAndHashCode SneakyThrows Synchronized " +
			"UtilityClass Slf4j Log Log4j2",
	},
	Macros: []ir.MacroRule{
		{Module: "lombok", Name: "val", Effect: ir.InfersType},
		{Module: "lombok", Name: "Getter", Effect: ir.Getters},
		{Module: "lombok", Name: "Setter", Effect: ir.Setters},
		{Module: "lombok", Name: "Data", Effect: ir.Getters | ir.Setters},
		{Module: "lombok", Name: "Value", Effect: ir.Getters},
		{Module: "lombok", Name: "With", Effect: ir.Withers},
		{Module: "lombok", Name: "Builder", Effect: ir.BuildsInSteps, Target: "builderMethodName", Word: builderStep},
		{Module: "lombok", Name: "SuperBuilder", Effect: ir.BuildsInSteps | ir.BuildsOnBase, Target: "builderMethodName", Word: builderStep},
		{Module: "lombok", Name: "Singular", Effect: ir.AddsItem, Word: singular},
		{Module: "lombok", Name: "Accessors", Effect: ir.NamesProperty | ir.Fluent, Target: "fluent", Word: withoutPrefix},
		{Module: "lombok", Name: "NoArgsConstructor", Effect: ir.ConstructsEmpty},
		{Module: "lombok", Name: "AllArgsConstructor", Effect: ir.ConstructsAll},
		{Module: "lombok", Name: "RequiredArgsConstructor", Effect: ir.ConstructsRequired},
	},
}

func builderStep(field string, named ir.Named) string {
	if prefix, _ := named("setterPrefix"); prefix != "" {
		return prefix + strings.ToUpper(field[:1]) + field[1:]
	}
	return field
}

// singular knows only regular plurals. The call of a method that it misnames is left unresolved.
func singular(field string, named ir.Named) string {
	if given, ok := named("value"); ok {
		return given
	}
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"uses", "us"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"children", "child"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(field, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return ""
}

// withoutPrefix returns `count` for `mCount`, given `prefix = {"m", "_"}`.
func withoutPrefix(field string, named ir.Named) string {
	list, _ := named("prefix")
	for prefix := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(`{}", `, r) }) {
		rest, ok := strings.CutPrefix(field, prefix)
		if ok && rest != "" && (rest[0] < 'a' || strings.HasSuffix(prefix, "_")) {
			return strings.ToLower(rest[:1]) + rest[1:]
		}
	}
	return field
}
