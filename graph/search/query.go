package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// MaxQuery is the most bytes of a query.
const MaxQuery = 1000

// Query is what is sought: words, identifiers, and phrases in double quotes.
type Query struct {
	phrases []string
	// names may be those of declarations, or the ends of their ids: the whole query if it has
	// no space, and else its identifiers, such as maxAge and Store.Save.
	names    []string
	isName   bool // it is nothing but one
	hasWords bool // outside its phrases
	terms    []sought
	pairs    [][2]int // of terms that follow each other
}

// sought is a term of a query.
type sought struct {
	term   term
	weight float64
	form   form
	word   string // of the query, if the term is all of it
}

// form is how a term comes from a query, the most direct first.
type form uint8

const (
	written      form = iota
	joined            // two of its words as one
	abbreviation      // the start of a word
)

var (
	// fillers say nothing of what a text is about. They are sought only if a query has nothing else.
	fillers = set(`a about after all also an and any are as at be been before being but by can could did do does doesn don for from had has have
		how if in instead into is it its may must no not now of on only or our out should so some than that the their them then there these
		this those to too up via was we were what when where whether which while who why will with without would`)
	// taskWords mostly tell what is to be done to code, but may be what it does.
	taskWords = set(`add added adding adds allow allowed allows avoid better change changed changes correct correctly ensure fix fixed fixes fixing
		improve improved improves made make minor more new properly refactor refactored remove removed update updated updates use used uses using`)
)

// Parse reads a query. A quote that is not closed is passed over.
func Parse(text string) (*Query, error) {
	if len(text) > MaxQuery {
		return nil, fmt.Errorf("the query is over %d bytes; pass a few words, or a part of the phrase", MaxQuery)
	}
	s := splitters.Get().(*splitter)
	defer splitters.Put(s)
	q, pieces := new(Query), splitAtQuotes(strings.TrimSpace(text))
	q.isName = len(pieces) == 1 && len(strings.Fields(text)) == 1
	for i, piece := range pieces {
		if i%2 == 0 || i == len(pieces)-1 {
			q.addNames(s, piece)
			q.hasWords = q.hasWords || strings.ContainsFunc(piece, words.IsPart)
		} else if strings.TrimSpace(piece) != "" {
			q.phrases = append(q.phrases, piece)
		}
	}
	if q.addTerms(s, text, fillers); !slices.ContainsFunc(q.terms, func(t sought) bool { return t.form == written }) {
		q.addTerms(s, text, nil)
	}
	if q.terms == nil && q.phrases == nil && q.names == nil {
		return nil, errors.New("the query has no word of two letters or more; to seek other text, put it in double quotes")
	}
	return q, nil
}

// splitAtQuotes returns what lies outside and within quotes, in turn. A quote after a backslash
// is text, as it is in the source of a string: "a \"b\" c" is one phrase.
func splitAtQuotes(text string) (pieces []string) {
	start := 0
	for i := range len(text) {
		if text[i] == '"' && (i == 0 || text[i-1] != '\\') {
			pieces, start = append(pieces, text[start:i]), i+1
		}
	}
	return append(pieces, text[start:])
}

// HasPhrase reports whether any of the query is quoted.
func (q *Query) HasPhrase() bool { return q.phrases != nil }

// qualifiers spells alike the ways in which languages name a member.
var qualifiers = strings.NewReplacer("::$", ".", ".$", ".", ".@", ".", ".#", ".", "::", ".", "->", ".", "#", ".", ":", ".")

func (q *Query) addNames(s *splitter, text string) {
	for field := range strings.FieldsSeq(text) {
		name := strings.TrimFunc(qualifiers.Replace(field), func(r rune) bool { return !words.IsPart(r) })
		s.divide([]byte(name))
		isPlain := len(s.ends) == 1 && !strings.ContainsAny(name, "._") && !strings.HasSuffix(field, "()")
		isSpelled := !strings.ContainsFunc(name, func(r rune) bool { return r != '.' && !words.IsPart(r) })
		if name != "" && isSpelled && (q.isName || !isPlain) && !slices.Contains(q.names, name) {
			q.names = append(q.names, name)
		}
	}
}

func (q *Query) addTerms(s *splitter, text string, ignored map[string]bool) {
	const shortestAbbreviation, longestAbbreviation, leastCut = 4, 6, 3
	last, lastPart := -1, ""
	for _, word := range words.All([]byte(text)) {
		terms, parts := s.split(word)
		whole := ""
		if len(terms) == parts+1 || len(s.ends) == 1 {
			whole = string(word)
		}
		for _, t := range terms[parts:] {
			q.add(sought{t, 1, written, whole})
		}
		for i := range s.ends {
			part := string(s.part(i))
			if len(part) < 2 || terms == nil {
				continue
			}
			if lastPart != "" {
				q.add(sought{term: s.termOf([]byte(lastPart + part)), weight: joinedWeight, form: joined})
			}
			if lastPart = part; ignored[part] {
				continue
			}
			t := sought{term: s.termOf([]byte(part)), weight: 1}
			if len(s.ends) == 1 {
				if t.word = whole; taskWords[part] {
					t.weight = taskWeight
				}
			}
			now := q.add(t)
			for n := shortestAbbreviation; n <= min(len(part)-leastCut, longestAbbreviation); n++ {
				q.add(sought{term: s.termOf([]byte(part[:n])), weight: abbreviationWeight * t.weight, form: abbreviation})
			}
			if last >= 0 && last != now && !slices.Contains(q.pairs, [2]int{last, now}) {
				q.pairs = append(q.pairs, [2]int{last, now})
			}
			last = now
		}
	}
}

// add returns the position of a term, which has the most direct form that it is given.
func (q *Query) add(t sought) int {
	i := q.position(t.term)
	if i < 0 {
		q.terms = append(q.terms, t)
		return len(q.terms) - 1
	}
	if t.form < q.terms[i].form {
		q.terms[i] = t
	}
	return i
}

func (q *Query) position(t term) int {
	for i := range q.terms {
		if q.terms[i].term == t {
			return i
		}
	}
	return -1
}
