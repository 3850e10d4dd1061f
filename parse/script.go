package parse

import (
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// maxFirstLine is how much of a file is read to find its #! line. No system reads more of one.
const maxFirstLine = 512

// Interpreters that no language here has. As with extensions, the absence of a script
// is worth a report unless it is a shell's.
var (
	shells                  = strings.Fields("sh ash bash dash fish ksh zsh csh tcsh pwsh")
	unsupportedInterpreters = []string{
		"bb", "clojure", "dart", "dotnet fsi", "elixir", "escript", "groovy", "julia", "lua", "luajit", "ocaml", "perl",
		"runghc", "runhaskell", "scala", "scala-cli",
	}
)

// mayBeScript reports whether a file's name leaves its language to a #! line.
// The end of a version, as in migrate-1.2, is no extension.
func mayBeScript(name string) bool {
	ending := extension(name)
	return !strings.ContainsFunc(ending, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) || ending == ".cgi" || ending == ".fcgi"
}

// script is what a #! line says. It is zero for a file that holds no code of interest.
type script struct {
	isCode   bool
	language *ir.Language // nil if it is unsupported
}

// versionSuffix matches what follows a program's name in python3.13t, php8.2-cgi or node.exe.
var versionSuffix = regexp.MustCompile(`([-.]?\d[\d.]*[a-z]?(-\w+)?)?(\.exe)?$`)

// scriptOf reads the #! line of a text. The first program in it that is known decides,
// which passes over env, npx and their like, with their options and variables.
func scriptOf(text []byte) script {
	line, ok := strings.CutPrefix(string(text[:min(len(text), maxFirstLine)]), "#!")
	if !ok {
		return script{}
	}
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", `\_`, " ", `\`, "/", " -S", " ", "--split-string=", " ").Replace(line))
	for i, word := range words {
		program, rest := versionSuffix.ReplaceAllString(path.Base(word), ""), strings.Join(words[i+1:], " ")
		if strings.Contains(word, "=") {
			continue
		} else if slices.Contains(shells, program) {
			break
		}
		var best script
		longest := 0
		consider := func(interpreters []string, language *ir.Language) {
			for _, interpreter := range interpreters {
				if name, more, _ := strings.Cut(interpreter, " "); name == program && strings.Contains(rest, more) && len(interpreter) > longest {
					best, longest = script{true, language}, len(interpreter)
				}
			}
		}
		consider(unsupportedInterpreters, nil)
		for _, l := range languages {
			consider(l.Interpreters, l)
		}
		if best.isCode {
			return best
		}
	}
	return script{}
}

// missed says why a script's code is not read, if it is not.
func (r *roles) missed(s script) string {
	switch {
	case s.language == nil:
		return Unsupported
	case !r.has(s.language):
		return Unselected
	}
	return ""
}

// sighting is the first line of a file, as of one walk.
type sighting struct {
	found *walk.File
	script
}

// withScripts keeps, of the files that may be scripts, those that are, and gives the scan's
// roles their languages. It opens only those that have changed since the previous scan.
func (s *scan) withScripts(found []*walk.File, skipped []graph.Omission) ([]*walk.File, []graph.Omission) {
	undecided := func(name string) bool {
		return mayBeScript(name) && !strings.HasSuffix(name, "/") && !s.roles.namesManifest(name)
	}
	skipped = slices.DeleteFunc(skipped, func(o graph.Omission) bool {
		if o.Reason == walk.OwnIgnored && undecided(o.Path) {
			said, _ := s.firstLine(o.Path) // it is left out either way
			return !said.isCode
		}
		// What git ignores and has no extension is mostly built programs, and is not opened.
		return slices.Contains([]string{walk.GitIgnored, walk.Dependency, walk.Irregular}, o.Reason) && undecided(o.Path)
	})
	var known map[string]sighting
	if s.previous != nil {
		known = s.previous.sightings
	}
	s.sightings = make(map[string]sighting, len(known))
	found = slices.DeleteFunc(found, func(w *walk.File) bool {
		if !undecided(w.Path) || s.ctx.Err() != nil {
			return false
		}
		seen, ok := known[w.Path]
		if !ok || !isSame(w, seen.found, seen.found.Stamp) {
			var err error
			if seen.script, err = s.firstLine(w.Name); err != nil {
				skipped = append(skipped, graph.Omission{Path: w.Path, Reason: walk.Unreadable, Detail: walk.Cause(err)})
				return true
			}
		}
		s.sightings[w.Path] = sighting{w, seen.script}
		reason := s.roles.missed(seen.script)
		if reason == "" {
			s.roles.scripts[w.Path] = seen.language
		} else if seen.isCode {
			skipped = append(skipped, graph.Omission{Path: w.Path, Reason: reason})
		}
		return reason != "" && (seen.isCode || !s.roles.included[w.Path])
	})
	return found, skipped
}

// firstLine reads a file's #! line. It leaves alone a file too large to be read in any
// case, since git gives the start of one only by unpacking it all.
func (s *scan) firstLine(name string) (script, error) {
	f, err := s.fsys.Open(name)
	if err != nil {
		return script{}, err
	}
	defer func() { _ = f.Close() }()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxForcedSize {
		return script{}, err
	}
	start, err := io.ReadAll(io.LimitReader(f, maxFirstLine))
	return scriptOf(walk.Decode(start)), err
}

// sourceName is the path of f as its front end gets it: for a script, with its language's extension.
func (f *file) sourceName() string {
	if f.language == nil || !mayBeScript(f.Path) {
		return f.Path
	}
	return f.Path + f.language.Extensions[0]
}

// blankFirstLine overwrites a #! line, which not every grammar allows.
func blankFirstLine(text []byte) {
	for i := 0; i < len(text) && text[i] != '\n'; i++ {
		text[i] = ' '
	}
}
