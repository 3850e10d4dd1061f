package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// What an agent might ask of any repository.
var (
	sentences = []string{
		"retry a failed request after a timeout", "where is the configuration file parsed", "check the permissions of a user",
		"escape special characters in a string", "close the connection on error", "cache entry expires", "sort results by name",
		"validate the length of the input", "write a log message with a timestamp", "convert a value to an integer type",
	}
	phrases = []string{`"not found"`, `"must not be"`, `"out of range"`, `"is not a valid"`, `"unexpected end of"`}
)

// words times the questions that read the text files. Each first one has a cold server of its own.
func (b *bench) words() error {
	if !b.wants("words") {
		return nil
	}
	var fields []node
	err := b.serveCold(func(a *agent) (err error) {
		if err := b.first(a, "search_code", arguments{Query: sentences[0]}); err != nil {
			return err
		}
		if fields, err = b.typicalFields(a); err != nil {
			return err
		}
		var names []string
		for _, field := range fields {
			names = append(names, field.Name)
		}
		search := func(query string) arguments { return arguments{Query: query} }
		return errors.Join(
			b.repeat(a, "search_code", "words", sentences, search), b.repeat(a, "search_code", "a name", names, search),
			b.repeat(a, "search_code", "a phrase", phrases, search), b.searchAfterEdits(a))
	})
	if err != nil || fields == nil {
		return err
	}
	return b.serveCold(func(a *agent) error {
		var ids []string
		for _, field := range fields {
			ids = append(ids, field.ID)
		}
		if err := b.first(a, "references_to", arguments{Name: ids[0]}); err != nil {
			return err
		}
		return b.repeat(a, "references_to", "a field", ids, func(id string) arguments { return arguments{Name: id} })
	})
}

// serveCold calls use once a server with empty caches has opened the folder, and come to rest.
func (b *bench) serveCold(use func(*agent) error) error {
	if err := b.forget(); err != nil {
		return err
	}
	return b.serve(func(a *agent) error {
		if _, err := a.open(b.repo); err != nil {
			return err
		}
		a.awaitRest(2 * b.scan.wall)
		return use(a)
	})
}

func (b *bench) first(a *agent, tool string, args arguments) error {
	cpu, memory := a.cpu(), a.memory()
	got, err := a.call(tool, args)
	if err == nil {
		b.row("first "+tool, fmt.Sprintf("%s, %+d MB (CPU %s)", brief(got.took), (a.memory()-memory)/1e6, brief(a.cpu()-cpu)), b.percent(got.took)+" of a cold scan")
	}
	return err
}

func (b *bench) repeat(a *agent, tool, about string, subjects []string, args func(string) arguments) error {
	var t trials
	for _, subject := range slices.Repeat(subjects, 3) {
		if _, err := t.call(a, tool, args(subject)); err != nil {
			return err
		}
	}
	if subjects != nil {
		b.spread("warm "+tool+", "+about, t.walls, t.cpus)
	}
	return nil
}

func (t *trials) call(a *agent, tool string, args arguments) (answer, error) {
	before := a.cpu()
	got, err := a.call(tool, args)
	if t.walls, t.cpus = append(t.walls, got.took), append(t.cpus, a.cpu()-before); *verbose {
		fmt.Fprintf(os.Stderr, "%s %10s (CPU %10s) %s%s, %d rows\n", tool, brief(got.took), brief(t.cpus[len(t.cpus)-1]), args.Query, args.Name, got.Total)
	}
	return got, err
}

// searchAfterEdits adds a word to a file that no scan reads, and checks that the next search finds it.
func (b *bench) searchAfterEdits(a *agent) error {
	var t trials
	path := filepath.Join(b.repo, newName+".txt")
	for i := range 5 {
		word := fmt.Sprint(newName, i)
		if err := os.WriteFile(path, []byte(word), 0o666); err != nil {
			return err
		}
		got, err := t.call(a, "search_code", arguments{Query: `"` + word + `"`})
		if err == nil && got.Total != 1 {
			err = fmt.Errorf("%w: %s has %d rows", errStale, word, got.Total)
		}
		if err := errors.Join(err, os.Remove(path)); err != nil {
			return err
		}
	}
	b.spread("search_code after an edit", t.walls, t.cpus)
	return nil
}

// typicalFields returns the middle field of each of some files, which are spread evenly over the sources.
func (b *bench) typicalFields(a *agent) (fields []node, err error) {
	for run := range slices.Chunk(b.sources, len(b.sources) / *subjects + 1) {
		for _, s := range run[:min(len(run), 20)] {
			module, err := a.call("source_of", arguments{Name: s.path, Limit: 1})
			if err != nil {
				continue // it may hold secrets
			}
			own, err := a.call("search_nodes", arguments{Query: module.Node.ID + ":", Kind: "field", Detail: "full"})
			if err != nil {
				return nil, err
			} else if len(own.Result) > 0 {
				fields = append(fields, own.Result[len(own.Result)/2])
				break
			}
		}
	}
	return fields, nil
}
