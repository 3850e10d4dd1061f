package lex

import (
	"sort"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Progress is how many facts there were at some point.
type Progress struct{ exprs, binds, decls, params int }

// Progress returns how many facts there are.
func (f *File) Progress() Progress {
	return Progress{len(f.Exprs), len(f.Binds), len(f.Decls), len(f.Params)}
}

// spot is what the facts have made of one token.
type spot struct {
	ends     ir.ExprID  // the expression that ends in it
	scope    ir.ScopeID // that it is written in, plus one; zero if that is not known
	isPlaced bool
}

// sweep lowers names from their tokens alone.
type sweep struct {
	*File
	tokens Tokens
	spots  []spot
	last   int // the token that was last found
}

// Sweep lowers the names among some tokens that the facts made since some point have no place for:
// those in attributes, in arguments that only a macro could take, and in what the parser lost.
// It makes no sites. It returns the expression that the tokens end in, stars aside.
func (f *File) Sweep(ts Tokens, since Progress) ir.ExprID {
	f.spots = append(f.spots[:0], make([]spot, len(ts))...)
	s := sweep{File: f, tokens: ts, spots: f.spots}
	s.findPlaced(since)
	scope, last, member := f.Scope(), -1, -1
	for i := range ts {
		t, here := &ts[i], &s.spots[i]
		if here.scope != 0 {
			scope = here.scope - 1
		}
		switch {
		case t.Text == "*":
			continue
		case t.Kind == AttributeWord && ts.Is(i+1, "(") && (t.Text == "offsetof" || t.Text == "__builtin_offsetof"):
			for member = i + 2; member < len(ts) && !ts.Is(member-1, ","); {
				member = ts.Skip(member)
			}
		case t.Kind == TypeWord && f.dialect == C && !here.isPlaced && kindOf(t.Text) == Identifier: // a name that was shown as a keyword
			s.in(scope, f.Name(t.Text))
		case t.Kind != Identifier || here.isPlaced && i != member || t.Text == PastedName || t.Text == "defined":
		case ts.Is(i-1, "->") && f.dialect == CPP: // a pointer is a type of its own
			here.ends = f.Member(f.Await(s.endingAt(i-2)), t.Text)
		case ts.Is(i-1, "::") && ts.Kind(i-2) == Identifier:
			here.ends = f.Path(s.endingAt(i-2), t.Text)
		case i == member || ts.Is(i-1, ".") || ts.Is(i-1, "->"):
			here.ends = f.Member(s.endingAt(i-2), t.Text)
		case ts.Kind(i-1) == TypeWord && Macroness(t.Text) == 0, ts.Is(i-1, "goto"):
			f.Namesake(t.Text)
		case ts.Kind(i-1) == TagWord && f.dialect == C:
			here.ends = s.in(scope, f.Tag(ts[i-1].Text, t.Text))
		default:
			here.ends = s.in(scope, f.Name(t.Text))
		}
		if last = i; here.ends != 0 && !here.isPlaced && ts.Is(i+1, "(") {
			s.spots[ts.Skip(i+1)-1].ends = f.Call(here.ends)
		}
	}
	return s.endingAt(last)
}

// in moves a Name to a scope.
func (s *sweep) in(scope ir.ScopeID, name ir.ExprID) ir.ExprID {
	s.Exprs[s.Plain(name)].B = int32(scope)
	return name
}

func (s *sweep) findPlaced(since Progress) {
	for id := since.exprs; id < len(s.Exprs); id++ {
		if at, x := s.spotAt(s.Positions[id]), s.Exprs[id]; at != nil && x.Kind == ir.Name {
			at.ends, at.scope = ir.ExprID(id), ir.ScopeID(x.B)+1
		} else if at != nil && x.Kind == ir.Member {
			at.ends = ir.ExprID(id)
		}
	}
	for i := since.binds; i < len(s.Binds); i++ {
		if at := s.spotAt(s.Binds[i].Pos); at != nil && s.Scopes[s.Binds[i].Scope].Kind == ir.BlockScope {
			at.scope = s.Binds[i].Scope + 1
		}
	}
	for i := since.decls; i < len(s.Decls); i++ {
		s.spotAt(s.Decls[i].Pos)
	}
	for i := since.params; i < len(s.Params); i++ {
		s.spotAt(s.Params[i].Pos)
	}
}

// spotAt marks the token at a position as placed, and returns its spot, or nil if there is none.
func (s *sweep) spotAt(at ir.Pos) *spot {
	if at == 0 {
		return nil
	}
	const near = 6 // facts come mostly in the order of their tokens
	ts, start := s.tokens, uint32(at-1)
	i := s.last
	for i < min(len(ts), s.last+near) && ts[i].Start < start {
		i++
	}
	if i == len(ts) || ts[i].Start != start {
		if i = sort.Search(len(ts), func(i int) bool { return ts[i].Start >= start }); i == len(ts) || ts[i].Start != start {
			return nil
		}
	}
	s.last, s.spots[i].isPlaced = i, true
	return &s.spots[i]
}

// maxBrackets bounds how many brackets endingAt looks into or past.
const maxBrackets = 16

// endingAt returns the operand that ends at a token, as far as its members go: `a[i]` and `(*a)`
// are a, and `((T *)a)` is T.
func (s *sweep) endingAt(i int) ir.ExprID {
	for ts, brackets := s.tokens, 0; i >= 0 && brackets < maxBrackets; brackets++ {
		open := i + int(ts[i].Reach)
		switch {
		case s.spots[i].ends != 0 || ts[i].Reach >= 0 || open < 0:
			return s.spots[i].ends
		case ts[i].Text == "]":
			i = open - 1
		case ts[i].Text != ")" || ts.IsApplied(open-1) || ts.Kind(open-1) == AttributeWord:
			return 0
		case ts.Is(open+1, "(") && ts.Is(ts.Skip(open+1)-2, "*"):
			for i = ts.Skip(open+1) - 2; ts.Is(i, "*"); {
				i--
			}
		case hasOperator(ts[open+1 : i]):
			return 0
		default:
			i--
		}
	}
	return 0
}

// hasOperator reports whether tokens are more than one operand, with its prefixes and its members.
func hasOperator(ts Tokens) bool {
	i := 0
	for ts.At(i).IsOneOf("*&") {
		i++
	}
	for ; i < len(ts); i = ts.Skip(i) {
		if t := &ts[i]; t.Kind == Punctuation && t.Reach == 0 && t.Text != "." && t.Text != "->" {
			return true
		}
	}
	return false
}

// TagName is what a struct, union or enum of C is bound as: tags have a name space of their own.
func TagName(keyword, tag string) string { return keyword + " " + tag }

// Tag lowers the name of a struct, a union or an enum of C.
func (f *File) Tag(keyword, tag string) ir.ExprID { return f.Place(f.Name(TagName(keyword, tag)), tag) }

// Finish lowers the names in the conditions of directives, and returns the facts.
func (f *File) Finish() *ir.File {
	f.offerLists()
	f.Sweep(f.conditions, f.Progress())
	return f.Builder.Finish()
}
