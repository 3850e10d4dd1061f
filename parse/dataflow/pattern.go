package dataflow

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

// alphabet says which characters of ASCII a text may have. No other can do harm.
type alphabet [unicode.MaxASCII + 1]bool

func (a *alphabet) hasAny(characters string) bool {
	return strings.ContainsFunc(characters, func(c rune) bool { return a[c] })
}

// needs lists, for each harm, the characters without which it cannot be done.
var needs = []struct {
	harm       flow.Harm
	characters string
}{
	{flow.Exec, " \t\n;|&$`<>(){}'\"\\*?"},
	{flow.Eval | flow.NoSQL, "()'\"`$;={}"},
	{flow.TemplateSource, "{}<>#$%"},
	{flow.Deserialize, "(){}<>!:\n"},
	{flow.SQL | flow.XPath, " \t\n'\"`()=|;"},
	{flow.Escaped, "'"},
	{flow.File, "/"},
	{flow.Dotless, "."},
	{flow.URLs, "/\\:@."},
	{flow.LDAP, "()*"},
	{flow.HTML, "<"},
}

// mark returns what is known of a text that has only these characters.
func (a *alphabet) mark() mark {
	m := mark{sets: flow.Textual}
	for _, n := range needs {
		if !a.hasAny(n.characters) {
			m.sets |= n.harm
		}
	}
	return m
}

// add puts in the characters that a pattern may match.
func (a *alphabet) add(re *syntax.Regexp) {
	for c := range rune(len(a)) {
		switch re.Op {
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			a[c] = true
		case syntax.OpLiteral:
			a[c] = a[c] || slices.Contains(re.Rune, c)
		case syntax.OpCharClass:
			for i := 0; i < len(re.Rune); i += 2 {
				a[c] = a[c] || re.Rune[i] <= c && c <= re.Rune[i+1]
			}
		}
	}
	for _, sub := range re.Sub {
		a.add(sub)
	}
}

// maxPattern is the longest that is read.
const maxPattern = 1000

// parsePattern reads a regular expression. It returns nil for one that it does not understand.
func (b *book) parsePattern(s sketch) (_ *syntax.Regexp, flags string) {
	source := s.spelling
	if !s.isWhole() || s.kind != text && s.kind != pattern || source == "" || len(source) > maxPattern {
		return nil, ""
	}
	if s.kind == pattern || b.has(flow.DelimitsPatterns) {
		end := strings.LastIndex(source, strings.NewReplacer("{", "}", "(", ")").Replace(source[:1]))
		if end <= 0 {
			return nil, ""
		}
		source, flags = source[1:end], source[end+1:]
	}
	if strings.Contains(flags, "m") || b.has(flow.AnchorsLines) {
		source = "(?m)" + source
	}
	re, err := syntax.Parse(strings.NewReplacer(`\\`, `\\`, `\Z`, `\z`, `\h`, `[0-9a-fA-F]`).Replace(source), syntax.Perl)
	if err != nil {
		return nil, ""
	}
	return re, flags
}

// isAnchored reports whether every match of a pattern has an anchor at its start (side 0) or at its end (side 1).
func isAnchored(re *syntax.Regexp, side int) bool {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		return isAnchored(re.Sub[side*(len(re.Sub)-1)], side)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, side) })
	}
	return re.Op == [...]syntax.Op{syntax.OpBeginText, syntax.OpEndText}[side]
}

// isChoice reports whether a pattern only lists constants.
func isChoice(re *syntax.Regexp) bool {
	return re.Op != syntax.OpAnyChar && re.Op != syntax.OpAnyCharNotNL && re.Op != syntax.OpStar && re.Op != syntax.OpPlus && re.Op != syntax.OpRepeat &&
		!slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isChoice(sub) })
}

// prefixOf returns a text that starts as every match of a pattern does, as far as slashes go, and whether that is all of it.
func prefixOf(re *syntax.Regexp) (prefix string, isAll bool) {
	switch re.Op {
	case syntax.OpBeginText, syntax.OpEmptyMatch:
		return "", true
	case syntax.OpLiteral:
		return string(re.Rune), true
	case syntax.OpQuest: // the s of https
		return "", re.Sub[0].Op == syntax.OpLiteral && !strings.ContainsAny(string(re.Sub[0].Rune), `/\:?#`)
	case syntax.OpCharClass, syntax.OpPlus:
		var a alphabet
		if a.add(re); !a.hasAny(`/\:`) {
			return "a", false
		}
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			more, isAll := prefixOf(sub)
			if prefix += more; !isAll {
				return prefix, false
			}
		}
		return prefix, true
	}
	return "", false
}

// markOfMatch returns what is known of a text that passed one of the tests by a pattern. If none of
// some characters may be in it, that is known when it failed.
func (b *book) markOfMatch(s sketch, test flow.Action) (passed, failed mark) {
	re, _ := b.parsePattern(s)
	switch {
	case re == nil:
	case test == flow.Finds && !isAnchored(re, 0):
		if rest, ok := alphabetWithout(re); ok && !rest.hasAny("<'/;") { // it admits a few, rather than forbid a few
			failed = rest.mark()
		}
	case test != flow.MatchesWhole && !isAnchored(re, 1):
		prefix, _ := prefixOf(re)
		passed.sets = b.markAfter(textOf(prefix)).sets & flow.URLs
	case isChoice(re):
		passed = harmless
	default:
		var a alphabet
		a.add(re)
		prefix, _ := prefixOf(re)
		passed.sets = a.mark().sets | b.markAfter(textOf(prefix)).sets&flow.URLs
	}
	return passed, failed
}

// alphabetWithout returns the characters that are left when all matches of a pattern are taken out, if it matches single ones.
func alphabetWithout(re *syntax.Regexp) (rest alphabet, ok bool) {
	for re.Op == syntax.OpCapture || re.Op == syntax.OpPlus || re.Op == syntax.OpStar {
		re = re.Sub[0]
	}
	rest.add(re)
	for c := range rest {
		rest[c] = !rest[c]
	}
	return rest, re.Op == syntax.OpCharClass || re.Op == syntax.OpLiteral && len(re.Rune) == 1
}

// markOfReplacing returns what is known of a text in which each match of something was replaced by another text.
func (b *book) markOfReplacing(sought, by sketch, how flow.Action) mark {
	re := &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(sought.spelling)}
	if how == flow.ReplacesFirst && sought.kind != pattern {
		return mark{}
	} else if how == flow.ReplacesPattern || sought.kind == pattern {
		var flags string
		if re, flags = b.parsePattern(sought); re == nil || how == flow.ReplacesFirst && !strings.Contains(flags, "g") {
			return mark{}
		}
	}
	rest, ok := alphabetWithout(re)
	if !ok || !sought.isWhole() {
		return mark{}
	}
	doublesQuotes := !rest['\''] && (by.spelling == "''" || by.spelling == `\'`)
	for _, c := range by.spelling { // what a function puts there is taken to be an escape
		if c <= unicode.MaxASCII {
			rest[c] = true
		}
	}
	m := rest.mark()
	if doublesQuotes {
		m.sets |= flow.Escaped
	}
	return m
}
