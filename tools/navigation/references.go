package navigation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/text"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/refs"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// wantedRole is a graph.Role, or mentionRole.
type wantedRole string

const mentionRole = "mention"

func (wantedRole) Names() []string { return append(graph.ReadRole.Names(), mentionRole) }

type referencesArgs struct {
	query.AboutNode
	Role wantedRole `json:"role" help:"Only uses of this role. mention pages through the mentions instead."`
	query.InPath
	query.Filtered
	tool.Paged
	query.InSession
}

var referencesTo = query.Define(tool.Spec{
	Name: "references_to", Set: tool.Navigation,
	Doc: "List every use of a field, constant, variable, type, function or file, then all else that grep -w would find. Enough for a rename.",
	Returns: "A row for each function, type or module, with `uses` (`line`, `role`, `text`, and `confidence` or `declared` where they apply); " +
		"`node`; `declarations`; `kin`; `sharing`; `overrides`; `total_uses`; `mentions` (`total`, `by_where`, and a `result` of `file_path`, `line`, `text` and `where`); `namesakes`, a count. " +
		"See [uses.md](uses.md).",
}, func(q *query.Query, in referencesArgs) (tool.Answer, error) {
	n, err := q.FindAny(in.Name)
	if err == nil {
		n, err = q.FieldFor(n)
	}
	if err != nil {
		return tool.Answer{}, err
	}
	found, err := refs.Of(q, n, refs.Scope{Filter: in.Filter(), InPath: in.InPath})
	if err != nil {
		return tool.Answer{}, err
	}
	r := references{q, n, found}
	r.admit(in)
	var l tool.List
	if in.Role == mentionRole {
		l = r.mentionList()
	} else {
		l = r.useList(in.Role, in.Cursor == "")
	}
	l.Subject = fmt.Sprint(q.Graph.Node(n).ID, " ", in.Role)
	return q.Page(in.Paged, l)
})

// references lays out the answer about one node.
type references struct {
	*query.Query
	node graph.NodeID
	*refs.References
}

// admit warns of what the answer may lack.
func (r references) admit(in referencesArgs) {
	node := r.Graph.Node(r.node)
	if r.Cut > 0 {
		r.Warn("A bound of the resolver left %s unresolved.", prose.Count(r.Cut, "mention"))
	}
	if node.Kind.IsType() && in.Role == wantedRole(graph.CallRole.String()) {
		r.Warn("To construct a type has the role type; callers_of lists only those uses.")
	}
	if node.Kind == graph.Module && len(r.Uses) == 0 {
		r.Warn("A file's uses are its importers. Code that needs no import may still use what it declares.")
	}
	if len(r.Uses) == 0 && node.Is(graph.Constructor) {
		r.Warn("A constructor also runs for subclasses that declare none; ask for its type.")
	}
	unsearched := r.Unsearched
	if len(r.Uses) > 0 && in.Role != mentionRole { // those that are never searched matter only to whoever looks for any sign of use
		unsearched = slices.DeleteFunc(unsearched, func(o graph.Omission) bool { return o.Reason == text.Secret || strings.HasSuffix(o.Path, "/") })
	}
	caveat.Unsearched(r.Query, unsearched, func(string) bool { return true })
}

// How many uses of a row have their text, and how many it lists at all.
const quotedUses, listedUses = 40, 1000

// How many mentions the first page shows, and how many if it has all the uses and room to spare.
const fewMentions, mostMentions = 8, 25

func (r references) useList(role wantedRole, first bool) tool.List {
	var holders []graph.NodeID
	held, roles, total := map[graph.NodeID][]refs.Use{}, map[string]int{}, 0
	for _, u := range r.Uses {
		uses := held[u.Holder]
		if role != "" && string(role) != u.Role.String() || repeats(uses, u) {
			continue
		} else if uses == nil {
			holders = append(holders, u.Holder)
		}
		held[u.Holder], total = append(uses, u), total+1
		roles[u.Role.String()]++
	}
	title := fmt.Sprintf("%s of %s%s", prose.Count(total, "use"), rows.Subject(r.Graph.Node(r.node)), prose.Parenthesized(prose.Tally(roles)))
	if total > 0 {
		title += " in " + prose.Count(len(holders), "place")
	}
	l := r.Rows.Nodes(title, "", holders, func(i int) tool.Row { return r.useRow(holders[i], held[holders[i]]) })
	if open := r.mentionCounts()[graph.InCode.String()]; open > 0 {
		l.Title += fmt.Sprintf("; %d more may be among the unresolved mentions", open)
	}
	shown := 0
	if first {
		shown = min(len(r.Mentions), fewMentions)
		l.Preface, l.About = r.kin(l.About)
	}
	about := tool.Merge(r.about(), l.About, tool.Field("total_uses", total))
	r.addMentions(&l, about, shown)
	l.Grow = func(l *tool.List) bool {
		if shown++; shown > min(len(r.Mentions), mostMentions) {
			return false
		}
		r.addMentions(l, about, shown)
		return true
	}
	return l
}

// about returns the members that every page has.
func (r references) about() json.RawMessage {
	return tool.Merge(tool.Field("node", rows.Briefly(r.Graph.Node(r.node))), tool.Field("namesakes", r.Namesakes))
}

// addMentions has a list of uses end with the first mentions.
func (r references) addMentions(l *tool.List, about json.RawMessage, shown int) {
	heading, lines := "# "+r.mentionTitle()+"; "+prose.Count(r.Namesakes, "namesake"), ""
	if shown < len(r.Mentions) {
		heading += "; role=mention lists all mentions"
	}
	values := make([]json.RawMessage, shown)
	for i, m := range r.Mentions[:shown] {
		row := mentionRow(m)
		values[i], lines = row.Value, lines+prose.OneLine(row.Lines[0])+"\n"
	}
	l.Postscript, l.About = heading+"\n"+lines, tool.Merge(about, r.mentionField(values))
}

// repeats reports whether a use is on the line of some earlier ones, in the same role.
func repeats(earlier []refs.Use, u refs.Use) bool {
	for _, other := range slices.Backward(earlier) {
		if other.Line != u.Line || other.Role == u.Role {
			return other.Line == u.Line
		}
	}
	return false
}

func (r references) useRow(holder graph.NodeID, uses []refs.Use) tool.Row {
	type entry struct {
		Line       uint32           `json:"line"`
		Role       graph.Role       `json:"role"`
		Text       string           `json:"text,omitempty"`
		Confidence graph.Confidence `json:"confidence,omitzero"`
		Declared   string           `json:"declared,omitempty"`
	}
	entries := make([]entry, min(len(uses), listedUses))
	var lines, more []string
	for i, u := range uses[:len(entries)] {
		e, remarks := entry{Line: u.Line, Role: u.Role, Confidence: u.Confidence}, []string{}
		if u.Declared != nil {
			through := "as "
			if u.Role == graph.CallRole {
				through = "dispatch from "
			}
			e.Declared, remarks = u.Declared.ID, append(remarks, through+u.Declared.ID)
		}
		if u.Confidence != graph.Certain {
			remarks = append(remarks, u.Confidence.String())
		}
		if head := fmt.Sprintf("%d %s%s", u.Line, u.Role, prose.Bracketed(remarks)); i < quotedUses {
			e.Text = r.Rows.QuoteAt(u.Place)
			lines = append(lines, "  "+head+": "+e.Text)
		} else {
			more = append(more, head)
		}
		entries[i] = e
	}
	facts := tool.Field("uses", entries)
	if unlisted := len(uses) - len(entries); unlisted > 0 {
		facts, more = tool.Merge(facts, tool.Field("unlisted_uses", unlisted)), append(more, fmt.Sprintf("and %d more", unlisted))
	}
	row := r.Rows.Node(holder, rows.Brief, facts)
	if row.Lines = append(row.Lines, lines...); more != nil {
		row.Lines = append(row.Lines, "  also "+strings.Join(more, ", "))
	}
	return row
}

// kin returns the lines, and adds the members, that name what a rename must change beside the uses.
func (r references) kin(about json.RawMessage) (lines string, _ json.RawMessage) {
	const most = 20
	type place struct {
		FilePath string `json:"file_path"`
		Line     uint32 `json:"line"`
	}
	places, spelled := []place{}, []string{}
	for _, at := range r.Declarations {
		places, spelled = append(places, place{at.File, at.Line}), append(spelled, fmt.Sprintf("%s:%d", at.File, at.Line))
	}
	if len(places) > 1 {
		lines = prose.OneLine("Declared at "+prose.FirstFew(spelled, most)) + "\n"
	}
	about = tool.Merge(about, tool.Field("declarations", places[:min(len(places), most)]))

	list := func(field, sentence string, ids []string) {
		if ids != nil {
			lines += prose.OneLine(fmt.Sprintf(sentence, prose.FirstFew(ids, most))) + "\n"
			about = tool.Merge(about, tool.Field(field, ids[:min(len(ids), most)]), tool.Field("total_"+field, len(ids)))
		}
	}
	kin, sharing := idsOf(r.Kin), idsOf(r.Sharing)
	list("kin", "It is one with %s, whose uses are listed too.", kin)
	list("sharing", "A use of it may also be of %s. Each has its own uses, among the namesakes.", sharing)

	var ids []string
	for _, d := range []graph.Direction{graph.Backward, graph.Forward} {
		for e := range r.Graph.At(r.node, d) {
			if id := r.Graph.Node(e.From + e.To - r.node).ID; e.Kind == graph.Dispatches && !slices.Contains(kin, id) {
				ids = append(ids, id)
			}
		}
	}
	list("overrides", "It overrides, or is overridden by, %s. Each has its own uses, among the namesakes.", ids)
	return lines, about
}

func idsOf(nodes []*graph.Node) (ids []string) {
	for _, n := range nodes {
		ids = append(ids, n.ID)
	}
	return ids
}

func (r references) mentionCounts() map[string]int {
	counts := map[string]int{}
	for _, m := range r.Mentions {
		counts[m.Where.String()]++
	}
	return counts
}

func (r references) mentionTitle() string {
	return prose.Count(len(r.Mentions), "mention") + prose.Parenthesized(prose.Tally(r.mentionCounts()))
}

func (r references) mentionField(shown []json.RawMessage) json.RawMessage {
	return tool.Field("mentions", tool.Merge(tool.Field("total", len(r.Mentions)), tool.Field("by_where", r.mentionCounts()), tool.Field("result", shown)))
}

func (r references) mentionList() tool.List {
	return tool.List{
		Title: r.mentionTitle() + " of " + rows.Subject(r.Graph.Node(r.node)), Total: len(r.Mentions), About: r.about(),
		Key: func(i int) string { return fmt.Sprint(r.Mentions[i].File, r.Mentions[i].Line) },
		Row: func(i int) tool.Row {
			row := mentionRow(r.Mentions[i])
			row.Aside = row.Value // it is there twice
			return row
		},
		Shape: func(_ int, values []json.RawMessage) json.RawMessage {
			return tool.Merge(tool.Field("result", values), r.mentionField(values))
		},
	}
}

func mentionRow(m refs.Mention) tool.Row {
	return tool.Row{Lines: []string{fmt.Sprintf("%s:%d %s: %s", m.File, m.Line, m.Where, m.Text)}, Value: tool.Encode(struct {
		FilePath string      `json:"file_path"`
		Line     uint32      `json:"line"`
		Text     string      `json:"text"`
		Where    graph.Where `json:"where"`
	}{m.File, m.Line, m.Text, m.Where})}
}
