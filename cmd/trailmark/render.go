package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/graph/diagram/markdown"
	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/tools/diagrams"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

func renderCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "render FILE -o OUT", Short: "Draw a Mermaid file as PNG or SVG", Args: oneArgument("the Mermaid file"),
		Long:    "Draw a Mermaid file as PNG or SVG. FILE may be Markdown that has one diagram, or - for standard input.",
		Example: "  trailmark render flow.mmd -o flow.png",
	}
	output := cmd.Flags().StringP("output", "o", "", "write this .png or .svg `file`; it is replaced only if it holds just a diagram")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if !hasExtension(*output, ".png", ".svg") {
			return errors.New("render needs the picture's name; pass -o FILE.png or -o FILE.svg")
		}
		if _, err := replaceable(*output); err != nil {
			return err
		}
		code, err := readDiagram(cmd, names[0])
		if err != nil {
			return err
		}
		format := render.Format(strings.ToLower(filepath.Ext(*output))[1:])
		picture, err := diagrams.Draw(cmd.Context(), tool.Caller{}, code, format)
		if err != nil {
			return fmt.Errorf("%s: %w", names[0], err)
		}
		if err := saveDiagram(*output, signed(picture.Data)); err != nil {
			return err
		}
		if g.json {
			return printJSON(cmd.OutOrStdout(), tool.Encode(struct {
				Path     string        `json:"path"`
				Format   render.Format `json:"format"`
				Warnings []string      `json:"warnings,omitempty"`
			}{*output, format, picture.Warnings}))
		}
		for _, warning := range picture.Warnings {
			cmd.PrintErrln("!", warning)
		}
		cmd.PrintErrln("Saved", *output)
		return nil
	}
	return cmd
}

func readDiagram(cmd *cobra.Command, name string) (string, error) {
	file, err := readTextFile(name, cmd.InOrStdin())
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %s", name, walk.Cause(err))
	}
	if !isMarkdown(name) {
		return file.text, nil
	}
	blocks := markdown.Parse(file.text, dialectOf(name)).Blocks
	if len(blocks) != 1 {
		return "", fmt.Errorf("%s has %d Mermaid blocks, and a picture holds one; save that as a .mmd file", name, len(blocks))
	}
	return blocks[0].Code, nil
}
