package jvm

import (
	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

var lombok = &fw.Framework{
	Name:      "Lombok",
	Languages: "java",
	Macros: []ir.MacroRule{
		{Module: "lombok", Name: "val", Effect: ir.InfersType},
		{Module: "lombok", Name: "Getter", Effect: ir.Getters},
		{Module: "lombok", Name: "Setter", Effect: ir.Setters},
		{Module: "lombok", Name: "Data", Effect: ir.Getters | ir.Setters},
		{Module: "lombok", Name: "Value", Effect: ir.Getters},
		{Module: "lombok", Name: "With", Effect: ir.Withers},
		{Module: "lombok", Name: "Builder", Effect: ir.BuildsInSteps},
		{Module: "lombok", Name: "SuperBuilder", Effect: ir.BuildsInSteps},
		{Module: "lombok", Name: "NoArgsConstructor", Effect: ir.ConstructsEmpty},
		{Module: "lombok", Name: "AllArgsConstructor", Effect: ir.ConstructsAll},
		{Module: "lombok", Name: "RequiredArgsConstructor", Effect: ir.ConstructsRequired},
	},
}
