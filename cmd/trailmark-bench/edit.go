package main

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
)

// The kinds of edit.
const (
	editBody      = "body"      // a function calls itself, and passes the result to a name that nothing defines
	editFunction  = "function"  // a new one follows it
	editSignature = "signature" // it takes one more parameter
	editImport    = "import"    // its file imports one more module
)

var editKinds = []string{editBody, editFunction, editSignature, editImport}

// edit is a new text for the file of a function. In every kind the function ends one line
// further down, by which an answer shows that it is fresh.
type edit struct {
	kind    string
	subject node
	name    string // that it brings in
	text    string
}

// newName is what edits call whatever they add.
const newName = "bench_added"

// renamed returns e with another name for what it adds.
func (e edit) renamed(name string) edit {
	e.name, e.text = name, strings.ReplaceAll(e.text, e.name, name)
	return e
}

// makeEdit goes by lines and brackets. It reports false if it cannot find its place, as in a
// function of one line, or if the front end finds more wrong with the file than before.
func makeEdit(kind string, subject node, text string) (edit, bool) {
	file := subject.Location.File
	language := languageOfText(file, []byte(text))
	lines := strings.SplitAfter(text, "\n")
	first, last := subject.Location.Line-1, subject.Location.EndLine-1
	if language == nil || first < 0 || last >= len(lines) || !strings.HasSuffix(lines[last], "\n") {
		return edit{}, false
	}
	f := function{snippets: snippetsOf[language.Key], node: subject, text: strings.Join(lines[first:last+1], "")}
	if !f.findParts() {
		return edit{}, false
	}
	before, after := lines[:first:first], strings.Join(lines[last+1:], "")
	fill := strings.NewReplacer("NAME", newName).Replace
	switch kind {
	case editBody:
		f.text = f.text[:f.body] + indentOf(f.text[f.body:]) + newName + "(" + f.callOfItself() + ");\n" + f.text[f.body:]
	case editFunction:
		if f.snippets == javascriptSnippets && subject.Kind == "method" {
			f.function = scriptMethod
		}
		before, after = append(before, "\n"), indentOf(f.text)+fill(f.function)+"\n"+after
	case editSignature:
		before, f.text = append(before, "\n"), f.withParameter(fill(f.parameter))
	case editImport:
		at := 0
		if f.header != "" {
			header := regexp.MustCompile(f.header)
			for i, line := range before {
				if header.MatchString(strings.TrimRight(line, "\r\n")) {
					at = i + 1
				}
			}
		}
		before = slices.Insert(before, at, fill(f.imports)+"\n")
	}
	e := edit{kind, subject, newName, strings.Join(before, "") + f.text + after}
	faults := func(text string) int { return len(language.Lower(file, []byte(text)).Diagnostics) }
	return e, faults(e.text) <= faults(text)
}

// function is the lines of a subject.
type function struct {
	snippets
	node
	text        string
	name        string
	open, close int // the offsets of the brackets around its parameters; equal if it has none
	body        int // where the first line of its body starts
}

func (f *function) findParts() bool {
	f.name = f.Name[strings.LastIndexAny(f.Name, ".:")+1:]
	head := regexp.MustCompile(`\b` + regexp.QuoteMeta(f.name) + `(<[^()]*>|\[[^()]*\])? ?(\(|\n)`).FindStringIndex(f.text)
	if f.name == "" || head == nil || strings.Contains(f.text[:head[0]], "=") {
		return false // one that is assigned to a name can have no sibling
	}
	f.open = head[1] - 1
	f.close = f.open
	if f.text[f.open] == '(' {
		for depth := 1; depth > 0; depth += strings.Count(f.text[f.close:f.close+1], "(") - strings.Count(f.text[f.close:f.close+1], ")") {
			if f.close++; f.close == len(f.text) {
				return false
			}
		}
	}
	opens := "{"
	if f.opens != "" {
		opens = strings.TrimSpace(f.opens)
	}
	f.body = f.close
	for line := range strings.Lines(f.text[f.close:]) {
		if f.body += len(line); strings.HasSuffix(strings.TrimSpace(line), opens) {
			return f.body < len(f.text)
		} else if strings.TrimSpace(line) != "" && !strings.Contains(line, ")") && !strings.Contains(line, "throws") && !strings.Contains(line, "where") {
			break // what follows is no longer its head
		}
	}
	return false
}

func (f *function) withParameter(parameter string) string {
	inner := f.text[min(f.open+1, f.close):f.close]
	kept := strings.TrimRight(inner, ", \t\r\n")
	switch {
	case f.open == f.close:
		return f.text[:f.open] + "(" + parameter + ")" + f.text[f.open:]
	case kept == "" || kept == "void":
		return f.text[:f.open+1] + parameter + inner[len(kept):] + f.text[f.close:]
	}
	return f.text[:f.open+1] + kept + ", " + parameter + inner[len(kept):] + f.text[f.close:]
}

var (
	plainName  = regexp.MustCompile(`^\$?[A-Za-z_]\w*$`)
	goReceiver = regexp.MustCompile(`^func \((\w+) `)
)

// callOfItself passes on the function's own parameters.
func (f *function) callOfItself() string {
	var args []string
	for _, p := range f.Parameters {
		if plainName.MatchString(p.Name) && !slices.Contains([]string{"self", "cls", "this", "_"}, p.Name) {
			args = append(args, p.Name)
		}
	}
	self := ""
	if receiver := goReceiver.FindStringSubmatch(f.text); receiver != nil {
		self = receiver[1] + "."
	} else if f.Kind == "method" {
		self = f.self
	}
	return self + f.name + "(" + strings.Join(args, ", ") + ")"
}

// indentOf returns that of the first line that is not blank.
func indentOf(text string) string {
	space := text[:len(text)-len(strings.TrimLeft(text, " \t\r\n"))]
	return space[strings.LastIndex(space, "\n")+1:]
}

// whileEdited gives a file another text for the time of some work.
func whileEdited(path, text string, work func() error) error {
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err = os.WriteFile(path, []byte(text), 0o666); err == nil {
		err = work()
	}
	return errors.Join(err, os.WriteFile(path, original, 0o666))
}
