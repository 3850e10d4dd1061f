package explorer

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/secret"
)

var classes = map[graph.Where]string{graph.InString: "string", graph.InComment: "comment", graph.InTemplate: "text", graph.InDoc: "text", graph.InConfig: "text"}

// keywords are those of all languages at once. That is enough, since a word that the resolver takes for a name is not coloured as one.
var keywords = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(`abstract and as assert async await begin break case catch chan class companion const constexpr continue
		contract crate def default defer define del delete do dyn elif else elseif elsif emit end endfor endif ensure enum except export extends
		extension extern external fallthrough final finally fn for foreach from fun func function global go goto guard if ifdef ifndef impl implements
		import in include init inline instanceof interface internal is lambda let loop map match mod modifier module mut namespace new nonlocal not
		object of operator or override package pass payable pragma private protected protocol pub public raise range readonly rescue return returns
		sealed select sizeof static struct super suspend switch synchronized template then throw throws trait try type typedef typename typeof union
		unless unsafe until use using val var virtual void volatile when where while with yield`) {
		all[word] = true
	}
	return all
})

// constants are written as names in some languages, and are coloured all the same.
var constants = [...]string{"true", "false", "nil", "null", "nullptr", "undefined", "True", "False", "None", "NULL", "iota"}

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// split cuts a line into words, runs of spaces and single signs.
func split(line string) (tokens []token) {
	for col, r := range line {
		isWord := isWordRune(r)
		goesOn := col > 0 && (isWord && tokens[len(tokens)-1].isWord || r == ' ' && line[col-1] == ' ')
		if !goesOn {
			tokens = append(tokens, token{col: col, isWord: isWord, isFree: isWord})
		}
	}
	end := len(line)
	for i, t := range slices.Backward(tokens) {
		tokens[i].Text, end = line[t.col:end], t.col
	}
	return tokens
}

func isComment(line []token) bool {
	i := slices.IndexFunc(line, func(t token) bool { return strings.TrimSpace(t.Text) != "" })
	return i >= 0 && !slices.ContainsFunc(line[i:], func(t token) bool { return t.Class != "comment" })
}

// finish colours the keywords and numbers of a line, and joins the tokens that look alike. A line with
// one of the caller's secrets becomes one token, since no mask would find that in pieces.
func finish(line []token, mask secret.Mask) []token {
	var whole strings.Builder
	joined := []token{}
	for i, t := range line {
		whole.WriteString(t.Text)
		switch isMember := i > 0 && line[i-1].Text == "."; {
		case !t.isWord || t.Class != "" || isMember && !unicode.IsDigit(rune(t.Text[0])):
		case unicode.IsDigit(rune(t.Text[0])) || slices.Contains(constants[:], t.Text):
			t.Class = "constant"
		case !t.isName && keywords()[t.Text]:
			t.Class = "keyword"
		}
		isPlain := func(t token) bool { return t.Targets == nil && t.Remark == "" }
		if n := len(joined) - 1; n >= 0 && joined[n].Class == t.Class && isPlain(joined[n]) && isPlain(t) {
			joined[n].Text += t.Text
		} else {
			joined = append(joined, t)
		}
	}
	if masked := mask.Text(whole.String()); masked != whole.String() {
		return []token{{Text: masked}}
	}
	return joined
}
