package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

func diagramCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "diagram PATH", Short: "Draw a repository's calls, classes, imports, data flows, changes or services", Args: oneArgument("the repository's folder"),
		Example: "  trailmark diagram . --type module-deps\n  trailmark diagram . --focus Store.Save --direction LR -o save.png\n  trailmark diagram . --type module-deps -o README.md --check",
	}
	chosen, err := tools.Lookup("diagram")
	if err != nil {
		panic(err)
	}
	options := session.Options{GitHub: tool.Caller{}.GitHub}
	flags := cmd.Flags()
	words := parameterFlags(flags, chosen)
	output := flags.StringP("output", "o", "", "write this `file`, in the format of its extension; it is replaced only if it holds just a diagram, and of a Markdown page only this diagram's block is")
	check := flags.Bool("check", false, "write nothing, and exit with status 1 if the file of -o is out of date")
	flags.StringVar(&options.Ref, "ref", "", "draw this git `revision`")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	with := companionsFlag(flags)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := chooseFormat(flags, *output); err != nil {
			return err
		}
		to := destination{name: *output, check: *check, subject: subjectOf(flags)}
		if err := to.verify(); err != nil { // before the scan, which may be long
			return err
		}
		if flags.Lookup("format").Value.String() == "png" && *output == "" && (g.json || term.IsTerminal(int(os.Stdout.Fd()))) {
			return errors.New("a PNG is not text; pass -o FILE.png")
		}
		args, err := chosen.ParseArguments(words())
		if err != nil {
			return err
		}
		options.Path, options.Language = paths[0], g.language
		return g.withRegistry(session.Config{}, func(registry *session.Registry) error {
			ctx, erase := withProgressBar(cmd.Context())
			err := with.open(ctx, registry, g.language, chosen, args)
			if err == nil {
				_, err = registry.Open(ctx, "", options)
			}
			if erase(); err != nil {
				return err
			}
			answer, err := chosen.Call(cmd.Context(), tool.Caller{Registry: registry, Language: g.language}, args)
			if err != nil {
				return err
			}
			return deliver(cmd, answer, to, g.json)
		})
	}
	return cmd
}

// parameterFlags declares a flag for each parameter of a tool, spelled with - or _, and
// returns a function that gives their values as KEY=VALUE words. Those about sessions are
// left out, since a command has just one.
func parameterFlags(flags *pflag.FlagSet, chosen *tool.Tool) func() []string {
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	params := slices.DeleteFunc(slices.Clone(chosen.Params), func(p tool.Param) bool { return strings.Contains(p.Name, "session") })
	for _, p := range params {
		usage, fallback := strings.TrimSuffix(cmp.Or(p.Help, p.Doc), "."), strings.Trim(string(p.Default), `"`)
		if usage = strings.ToLower(usage[:1]) + usage[1:]; p.Enum != nil {
			usage += ": " + strings.Join(p.Enum, ", ")
		}
		switch p.Type {
		case tool.Boolean:
			flags.Bool(p.Name, fallback == "true", usage)
		case tool.Integer:
			number, _ := json.Number(fallback).Int64() // zero if there is no default
			flags.Int64(p.Name, number, usage)
		case tool.String:
			if p.Name == "exclude" {
				flags.Var(new(commaList), p.Name, usage+"; repeatable")
				break
			}
			fallthrough
		default:
			flags.String(p.Name, fallback, usage)
		}
	}
	return func() (words []string) {
		for _, p := range params {
			if flag := flags.Lookup(p.Name); flag.Changed {
				words = append(words, p.Name+"="+flag.Value.String())
			}
		}
		return words
	}
}

// commaList is the value of a flag that may be repeated.
type commaList []string

func (l *commaList) String() string { return strings.Join(*l, ",") }
func (l *commaList) Type() string   { return "globs" }

func (l *commaList) Set(item string) error {
	*l = append(*l, item)
	return nil
}

// chooseFormat sets --format from the output's extension, and refuses one that contradicts it.
func chooseFormat(flags *pflag.FlagSet, output string) error {
	formats := map[string]string{".mmd": "mermaid", ".mermaid": "mermaid", ".md": "mermaid", ".markdown": "mermaid", ".mdx": "mermaid", ".drawio": "drawio", ".dot": "dot", ".gv": "dot", ".png": "png", ".svg": "svg"}
	format, known := formats[strings.ToLower(filepath.Ext(output))]
	switch given := flags.Lookup("format"); {
	case output == "" || given.Changed && !known:
		return nil
	case !known:
		return fmt.Errorf("the format of %q is not known; end it in one of %s, or pass --format", output, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	case given.Changed && given.Value.String() != format:
		return fmt.Errorf("%q is named as %s, but --format is %s; change one of them", output, format, given.Value)
	}
	return flags.Set("format", format)
}

// deliver writes the diagram alone to the file or stdout, and its warnings to stderr.
func deliver(cmd *cobra.Command, answer tool.Answer, to destination, asJSON bool) error {
	var drawn struct {
		Source   string
		Warnings []string
	}
	if err := json.Unmarshal(answer.Structured, &drawn); err != nil {
		return err
	}
	content := []byte(drawn.Source)
	if answer.Image != nil {
		content = signed(answer.Image.Data)
	}
	var outcome string
	if to.name != "" {
		var err error
		if outcome, err = to.put(content); err != nil {
			return err
		}
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), answer.Structured)
	}
	for _, warning := range drawn.Warnings {
		cmd.PrintErrln("!", warning)
	}
	if to.name != "" {
		cmd.PrintErrln(outcome)
		return nil
	}
	_, err := cmd.OutOrStdout().Write(content)
	return err
}
