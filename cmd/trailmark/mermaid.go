package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/markdown"
	"github.com/trailmark-mcp/trailmark/graph/diagram/repair"
	"github.com/trailmark-mcp/trailmark/tools/diagrams"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// invalidDiagrams is a verdict, with the exit status of one.
type invalidDiagrams string

func (e invalidDiagrams) Error() string        { return string(e) }
func (e invalidDiagrams) Is(target error) bool { return target == errGate }

// checkedDiagram is what became of one diagram. Lines are the file's, as it was.
type checkedDiagram struct {
	File     string           `json:"file"`
	Line     int              `json:"line"`
	Status   string           `json:"status"` // valid, fixed or invalid
	Errors   []engine.Problem `json:"errors,omitempty"`
	Warnings []engine.Problem `json:"warnings,omitempty"`
	Changes  []string         `json:"changes,omitempty"`
	Fixable  bool             `json:"fixable,omitempty"` // by --fix, with no model
	Failures []string         `json:"failures,omitempty"`
	unclosed bool
}

type mermaidRun struct {
	fixer    repair.Fixer
	fix      bool
	diagrams []checkedDiagram
}

func mermaidCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "mermaid PATH...", Short: "Check or fix Mermaid files, and the Mermaid blocks of Markdown",
		Long:    "Check or fix Mermaid files, and the Mermaid blocks of Markdown. A PATH is a file, a folder, or - for one diagram\non standard input. The exit status is 1 if an invalid diagram remains.",
		Example: "  trailmark mermaid README.md docs\n  trailmark mermaid --fix flow.mmd",
	}
	run := &mermaidRun{fixer: repair.Fixer{MaxAttempts: 10, KeepAsides: true}, diagrams: []checkedDiagram{}}
	cmd.Flags().BoolVar(&run.fix, "fix", false, "repair the files in place; with -, print the diagram")
	model := cmd.Flags().String("model", "", "with --fix, send what rules cannot repair to the model with this `name` (or set TRAILMARK_MODEL); needs OPENAI_API_KEY")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		switch {
		case len(paths) == 0:
			return errors.New("mermaid needs a file, a folder or -; see trailmark mermaid --help")
		case *model != "" && !run.fix:
			return errors.New("--model does not apply to a check; add --fix")
		case run.fix:
			if run.fixer.Model, err = diagrams.RepairModel((tool.Caller{}), *model); err != nil && !errors.Is(err, diagrams.ErrNoModel) {
				return err
			}
		}
		files, err := diagramFiles(paths)
		if err != nil {
			return err
		}
		run.fixer.Validator = engine.Shared()
		report := cmd.OutOrStdout()
		var failures []error
		for _, name := range files {
			if name == "-" && run.fix {
				report = cmd.ErrOrStderr() // stdout has the diagram
			}
			if err := run.file(cmd, name); errors.Is(err, engine.ErrMissing) || cmd.Context().Err() != nil {
				return err
			} else if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", name, err))
			}
		}
		verdict := run.report(report, len(files), g.json)
		if failures != nil {
			return errors.Join(failures...)
		}
		return verdict
	}
	return cmd
}

func (r *mermaidRun) file(cmd *cobra.Command, name string) error {
	file, err := readTextFile(name, cmd.InOrStdin())
	if err != nil {
		return err
	}
	var found []checkedDiagram
	var text string
	if isMarkdown(name) {
		found, text, err = r.markdown(cmd.Context(), file)
	} else {
		found, text, err = r.whole(cmd.Context(), file)
	}
	switch {
	case err != nil:
	case name == "-" && r.fix:
		err = printText(cmd.OutOrStdout(), text)
	case text != file.text:
		err = file.replace(text)
	}
	if err == nil {
		r.diagrams = append(r.diagrams, found...)
	}
	return err
}

// whole checks a file that is one diagram, and returns what it should hold.
func (r *mermaidRun) whole(ctx context.Context, file textFile) ([]checkedDiagram, string, error) {
	checked, code, err := r.diagram(ctx, file.name, markdown.Block{Code: file.text})
	if checked.Status != "fixed" {
		return []checkedDiagram{checked}, file.text, err
	}
	return []checkedDiagram{checked}, file.withLineEnds(code), err
}

// markdown checks a file's blocks, and returns what it should hold.
func (r *mermaidRun) markdown(ctx context.Context, file textFile) (found []checkedDiagram, text string, err error) {
	document, codes := markdown.Parse(file.text, dialectOf(file.name)), map[int]string{}
	for i, b := range document.Blocks {
		checked, code, err := r.diagram(ctx, file.name, b)
		if err != nil {
			return nil, "", err
		}
		if found = append(found, checked); checked.Status == "fixed" {
			codes[i] = code
		}
	}
	if len(codes) == 0 {
		return found, file.text, nil
	}
	text, err = document.Replace(codes)
	return found, text, err
}

// diagram checks a block, and returns its repair. A block at line 0 is a whole file.
func (r *mermaidRun) diagram(ctx context.Context, name string, b markdown.Block) (checkedDiagram, string, error) {
	checked := checkedDiagram{File: name, Line: b.Line + 1, Status: "invalid"}
	if b.Unclosed != "" { // it may hold prose, which neither rules nor a model must see
		verdict, err := r.fixer.Validator.Validate(ctx, b.Code)
		problem := []engine.Problem{{Line: b.Line, Column: len(b.Prefix) + 1, Message: b.Unclosed}}
		if checked.unclosed = true; verdict.Valid {
			checked.Status, checked.Warnings = "valid", problem
		} else {
			checked.Errors = problem
		}
		return checked, "", err
	}
	outcome, err := r.fixer.Fix(ctx, b.Code)
	for _, p := range outcome.Problems {
		checked.Errors = append(checked.Errors, engine.Problem{Line: p.Line + b.Line, Column: p.Column + len(b.Prefix), Message: p.Message})
	}
	var unfit error
	if strings.Count(outcome.Code, "\uFFFD") > strings.Count(b.Code, "\uFFFD") {
		unfit = errors.New("the repair would lose characters that are not UTF-8; save the file as UTF-8")
	} else if b.Line > 0 {
		unfit = b.Accepts(outcome.Code)
	}
	switch {
	case outcome.Method == repair.Unchanged:
		checked.Status = "valid"
	case unfit != nil:
		checked.Failures = []string{unfit.Error()}
	case !r.fix:
		checked.Fixable = outcome.Fixed
	case outcome.Method == repair.ByModel:
		checked.Status, checked.Changes = "fixed", []string{"rewritten by the model"}
	case outcome.Fixed:
		checked.Status, checked.Changes = "fixed", outcome.Changes
	case r.fixer.Model != nil:
		checked.Failures = outcome.Errors
	}
	return checked, outcome.Code, err
}

// report prints what was found, and returns the verdict.
func (r *mermaidRun) report(out io.Writer, files int, asJSON bool) error {
	var text strings.Builder
	tally, fixable := map[string]int{}, 0
	for _, d := range r.diagrams {
		if tally[d.Status]++; d.Fixable {
			fixable++
		}
		if d.Status == "fixed" {
			fmt.Fprintf(&text, "%s:%d: fixed: %s\n", d.File, d.Line, strings.Join(d.Changes, "; "))
			continue
		}
		for _, p := range slices.Concat(d.Errors, d.Warnings) {
			fmt.Fprintf(&text, "%s:%d:%d: %s\n", d.File, p.Line, p.Column, diagram.OneLine(p.Message))
		}
		for _, failure := range d.Failures {
			fmt.Fprintf(&text, "%s:%d: not fixed: %s\n", d.File, d.Line, diagram.OneLine(failure))
		}
	}
	fmt.Fprintf(&text, "Files: %d. Diagrams: %d valid, %d fixed, %d invalid.\n", files, tally["valid"], tally["fixed"], tally["invalid"])
	var err error
	if asJSON {
		err = printJSON(out, struct {
			Diagrams []checkedDiagram `json:"diagrams"`
		}{r.diagrams})
	} else {
		err = printText(out, text.String())
	}
	switch {
	case err != nil || tally["invalid"] == 0:
		return err
	case fixable > 0:
		return invalidDiagrams(fmt.Sprintf("there is invalid Mermaid; --fix would repair %d of %d", fixable, tally["invalid"]))
	case slices.ContainsFunc(r.diagrams, func(d checkedDiagram) bool { return d.unclosed && d.Status == "invalid" }):
		return invalidDiagrams("there is Mermaid whose fence is not closed, which was left alone; close it")
	case r.fixer.Model == nil:
		return invalidDiagrams("there is invalid Mermaid that rules cannot repair; edit it, or pass --fix --model NAME")
	}
	return invalidDiagrams("there is invalid Mermaid that the model did not repair; edit it")
}
