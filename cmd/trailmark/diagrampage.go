package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/diagram/markdown"
	"github.com/trailmark-mcp/trailmark/graph/diagram/repair"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// blockMark starts the Mermaid comment by which a block of a page is known as this command's.
const blockMark = "%% trailmark diagram "

// staleDiagram is a verdict, with the exit status of one.
type staleDiagram string

func (e staleDiagram) Error() string        { return string(e) }
func (e staleDiagram) Is(target error) bool { return target == errGate }

// destination is the file that a diagram is written to, or compared with.
type destination struct {
	name    string // empty for standard output
	check   bool
	subject string // what tells the diagram from the others of a page
}

// subjectOf spells the flags that say what is drawn. Those that say how may change, and the block stays the same one.
func subjectOf(flags *pflag.FlagSet) string {
	var words []string
	for _, name := range []string{"type", "focus", "subgraph", "path"} {
		if value := flags.Lookup(name).Value.String(); value != "" {
			words = append(words, "--"+name, diagram.OneLine(strings.ReplaceAll(value, "%", "_")))
		}
	}
	return strings.Join(words, " ")
}

// verify returns why no diagram could be put there.
func (d destination) verify() (err error) {
	switch {
	case d.check && d.name == "":
		return errors.New("--check compares with a file; pass it with -o")
	case isMarkdown(d.name):
		_, _, err = d.page("flowchart TB\n")
	case !d.check:
		_, err = replaceable(d.name)
	}
	return err
}

// put saves or compares a diagram, and says what became of it.
func (d destination) put(content []byte) (outcome string, err error) {
	stale := staleDiagram(d.name + " is out of date; run this command without --check")
	if isMarkdown(d.name) {
		file, text, err := d.page(string(content))
		switch {
		case err != nil:
			return "", err
		case text == file.text:
			return d.name + " is up to date", nil
		case d.check:
			return "", stale
		case len(file.content) == 0:
			return "Saved " + d.name, saveDiagram(d.name, []byte(text))
		}
		if err := file.replace(text); err != nil {
			return "", fmt.Errorf("the diagram cannot be saved in %s: %s", d.name, walk.Cause(err))
		}
		return "Saved " + d.name, nil
	}
	if !d.check {
		return "Saved " + d.name, saveDiagram(d.name, content)
	}
	old, err := existing(d.name)
	if err != nil {
		return "", err
	}
	if file, err := decodeText(d.name, old); !bytes.Equal(old, content) && (err != nil || strings.ReplaceAll(file.text, "\r\n", "\n") != string(content)) {
		return "", stale
	}
	return d.name + " is up to date", nil
}

// existing returns what a file holds. One that is not there, a pipe and a device hold nothing.
func existing(name string) (content []byte, err error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && !info.Mode().IsRegular():
		return nil, nil
	case err == nil && info.Size() > maxDiagramFile:
		return nil, fmt.Errorf("%s is over %d MiB; pass another name to -o", name, maxDiagramFile>>20)
	case err == nil:
		content, err = os.ReadFile(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read, so it is not replaced: %s", name, walk.Cause(err))
	}
	return content, nil
}

// page returns a Markdown file, and its text with a diagram in it. That takes the place of the block
// with its mark, or of a diagram that is all the file holds. Otherwise it is added at the end.
func (d destination) page(code string) (file textFile, text string, err error) {
	content, err := existing(d.name)
	if err != nil {
		return file, "", err
	}
	if file, err = decodeText(d.name, content); err != nil {
		return file, "", fmt.Errorf("%s is not replaced: %w", d.name, err)
	}
	mark := blockMark + d.subject
	code += "  " + mark + "\n"
	isOwn := func(b markdown.Block) bool {
		return slices.ContainsFunc(strings.Split(b.Code, "\n"), func(line string) bool { return strings.TrimSpace(line) == mark })
	}
	document, codes := markdown.Parse(file.text, dialectOf(d.name)), map[int]string{}
	for i, b := range document.Blocks {
		if isOwn(b) {
			codes[i] = code
		}
	}
	if old, alone := document.Alone(); alone && repair.IsDiagram(old) {
		codes[0] = code
	}
	if len(codes) > 0 {
		if text, err = document.Replace(codes); err != nil {
			return file, "", fmt.Errorf("the block in %s is not replaced: %w", d.name, err)
		}
		return file, text, nil
	}
	text, block := file.text, "```mermaid\n"+code+"```\n"
	switch {
	case strings.TrimSpace(text) == "":
		text = ""
	case strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r"):
		block = "\n" + block
	default:
		block = "\n\n" + block
	}
	text += file.withLineEnds(block)
	if blocks := markdown.Parse(text, dialectOf(d.name)).Blocks; len(blocks) == 0 || blocks[len(blocks)-1].Code != code {
		return file, "", fmt.Errorf("%s ends within a fence or a comment, so it is not replaced and no diagram is added; close that", d.name)
	}
	return file, text, nil
}
