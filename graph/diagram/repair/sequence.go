package repair

import (
	"cmp"
	"slices"
	"strings"
)

const (
	sequenceWords = `(?i)^(end|loop|alt|else|opt|par|and|rect|box|break|critical|option|note|over|links?|properties|details|participant|actor|create|destroy|(de)?activate|autonumber|off|title)\b`
	validMessage  = `^(<<--?>>|--?(>>?|x|\)|\|\\|\|/|\\\\|//)|(/\||\\\||//|\\\\)--?)$`
)

type sequence struct {
	*draft
	parties []string       // ids, in order of appearance
	known   []string       // every name that is declared, or sends, or receives before a colon
	active  map[string]int // by id
	calls   [][2]string    // unanswered, for "return"
	prose   int            // the position in out of a text that the next line may continue, or -1
}

func rewriteSequence(d *draft) {
	s := &sequence{draft: d, active: map[string]int{}, prose: -1}
	for _, raw := range d.source {
		if m := match(`^\s*(?:participant|actor)\s+(.+?)(?:\s+as\s.*)?\s*$|^\s*([^:]+?)\s*--?>>?[+-]?\s*(?:([^:]+?)\s*:)?`, raw); m != nil {
			s.known = append(s.known, m[1:]...)
		}
	}
	for text, ok := d.next(); ok; text, ok = d.next() {
		prose := s.prose
		switch s.prose = -1; {
		case prose >= 0 && is(`^[}\]]`, text) && !balanced(d.out[prose].text): // the end of a text in brackets, not of a block
			d.out[prose].text, s.prose = d.out[prose].text+"<br>"+s.text(text), prose
		case s.takeParticipant(text), s.takeAnnotation(text), s.takeBlock(text), s.takeActivation(text), s.takeMessage(text):
		case is(`^(style|classDef|class|linkStyle|direction|click) `, text):
			d.comment("made a comment of a statement that this type lacks", text)
		case is(`(?i)^title\b`, text):
			d.put(s.text(text))
		case strings.Contains(text, ":") && slices.Contains(s.known, strings.TrimSpace(strings.Split(text, ":")[0])):
			d.note("turned a participant's remark into a note")
			d.unread("Note over " + text)
		case is(`^create \w+( as .*)?$`, text):
			d.unread(d.fixed("corrected a participant", text, "create participant"+text[len("create"):]))
		case prose >= 0 && !is(sequenceWords, text) && !is(`->|--`, text):
			d.note("joined the lines of a text")
			d.out[prose].text, s.prose = d.out[prose].text+"<br>"+s.text(text), prose
		default:
			d.put(text)
		}
	}
	d.balance("end", s.divide)
}

// text escapes what would end a message. A semicolon before another statement is meant.
func (s *sequence) text(text string) string {
	if at := compiled(`;\s*\w+\s*--?>>?[+-]?\s*\w+\s*:`).FindStringIndex(text); at != nil {
		s.note("put a statement on its own line")
		s.unread(text[at[0]+1:])
		text = text[:at[0]]
	}
	if !is(`[#&]\w+;$`, text) {
		text = strings.TrimSuffix(text, ";")
	}
	return s.fixed(escaped, text, escape(text, ";#"))
}

func isParty(name string) bool {
	return !is(sequenceWords, name) && !is(`[<>:,;+@\[\]{}\\]|-[-x)/]|^[-(/]|-$|\(\)`, name)
}

// party returns a name's id, and declares one that needs another id than itself.
func (s *sequence) party(name string) string {
	name = strings.TrimSpace(name)
	if m := match(`^(\w+)\[(.+)\]$`, name); m != nil {
		s.note("declared a participant's label")
		s.put("participant " + m[1] + " as " + escape(unquote(m[2]), ";#"))
		name = m[1]
	}
	id := name
	if _, renamed := s.ids[name]; renamed || !isParty(name) {
		s.note("gave an id to a name that cannot be one")
		var fresh bool
		if id, fresh = s.idFor(name); fresh {
			s.put("participant " + id + " as " + escape(unquote(name), ";#"))
		}
	}
	if !slices.Contains(s.parties, id) {
		s.parties = append(s.parties, id)
	}
	return id
}

func (s *sequence) takeParticipant(text string) bool {
	m := match(`(?i)^(create\s+)?(participants?|actors?|database|boundary|control|entity|queue|collections)\s+([^-\s].*?);?$`, text)
	if m == nil || is(`^[\w ]*--?(>|x|\))`, m[3]) && !is(` as `, m[3]) {
		return false
	}
	if strings.Contains(m[3], "@{") {
		s.parties = append(s.parties, strings.Split(m[3], "@{")[0])
		s.put(text)
		return true
	}
	s.rewrite(text, func() string {
		const corrected = "corrected a participant"
		keyword := s.fixed(corrected, strings.ToLower(m[2]), map[bool]string{true: "actor", false: "participant"}[is(`(?i)^actor`, m[2])])
		s.ignore(m[2])
		name, label := s.withoutComment(m[3]), ""
		if as := match(`^(.+?)\s+(?i:as)\s+(.*)$`, name); as != nil {
			if name, label = as[1], as[2]; isQuoted(name) && is(`^\w+$`, label) { // the other way round, as in PlantUML
				name, label = label, s.fixed(corrected, name, unquote(name))
			}
		} else if as := match(`^(\w+)(?:\s*\[(.+)\]|\s*:\s+(.+)|\s+(".+"))$`, name); as != nil {
			name, label = as[1], s.fixed(corrected, "", unquote(as[2]+as[3]+as[4]))
		} else if is(`^\w+(, ?\w+)+$`, name) {
			first, others, _ := strings.Cut(name, ",")
			name = s.fixed(corrected, name, first)
			s.unread(keyword + " " + strings.TrimSpace(others))
		} else if as := match(`^(\w+) ?\(.+\)$`, name); as != nil && slices.Contains(s.known, as[1]) {
			name, label = as[1], s.fixed(corrected, "", name)
		}
		if s.known = append(s.known, name); !isParty(name) {
			s.note("gave an id to a name that cannot be one")
			label = cmp.Or(label, unquote(name))
			name, _ = s.idFor(name)
		}
		if s.parties = append(s.parties, name); label != "" {
			name += " as " + s.text(label)
		}
		return m[1] + keyword + " " + name
	})
	return true
}

func (s *sequence) takeAnnotation(text string) bool {
	edits := s.edits
	n, ok := s.takeNote(text)
	if m := match(`^(?:==+\s*(.*?)\s*==+|\.\.\.\s*(.*?)[ .]*|---+\s*(\pL.*?)\s*---+)$`, text); m != nil && m[1]+m[2]+m[3] != "" {
		n, ok = annotation{text: m[1] + m[2] + m[3]}, true
	} else if is(`^(\.\.\.|\|\|\||---+|===+)$`, text) {
		s.comment("made a comment of a statement that this type lacks", text)
		return true
	}
	if !ok {
		return false
	}
	var about []string
	for name := range strings.SplitSeq(replace(` and | & `, n.about, ","), ",") {
		if fields := strings.Fields(name); len(fields) > 1 && slices.Contains(s.known, fields[0]) && !slices.Contains(s.known, strings.TrimSpace(name)) {
			s.note("corrected a note")
			about = append(about, s.party(fields[0]), s.party(fields[len(fields)-1]))
		} else if len(fields) > 0 {
			about = append(about, s.party(name))
		}
	}
	if about == nil {
		if about = s.parties; about == nil {
			i := slices.IndexFunc(s.known, func(name string) bool { return name != "" })
			if i < 0 {
				return false
			}
			about = []string{s.party(s.known[i])}
		}
	}
	place := "over " + about[0]
	if len(about) > 1 {
		place += "," + about[len(about)-1]
	} else if n.side == "left" || n.side == "right" {
		place = n.side + " of " + about[0]
	}
	if built := "Note " + place + ": " + s.text(n.text); s.edits > edits || !is(`(?i)^note ((left|right) of [^,:]+|over [^,:]+(,[^,:]+)?):\s*\S`, text) {
		text = s.fixed("corrected a note", text, built)
	}
	s.prose = len(s.out)
	s.put(text)
	return true
}

// blockWords maps the words of other languages to Mermaid's.
func blockWords(word string) string {
	switch word {
	case "if":
		return "alt"
	case "elif", "elseif", "otherwise", "catch", "finally":
		return "else"
	case "while", "for", "foreach", "repeat":
		return "loop"
	case "parallel":
		return "par"
	case "optional":
		return "opt"
	case "try":
		return "critical"
	}
	return word
}

func (s *sequence) takeBlock(text string) bool {
	if is(`(?i)^(end[ _]?(if|alt|opt|loop|par|rect|box|while|for|critical|break|group)?(\s[^>]*)?;?|\})$`, text) {
		s.ignore(text)
		s.putAs(closer, "", s.fixed("corrected the end of a block", strings.ToLower(strings.TrimSuffix(text, ";")), "end"))
		return true
	}
	m := match(`(?i)^(?:\}\s*)?(loop|alt|opt|par|par_over|critical|break|rect|box|else|and|option|if|elif|elseif|otherwise|catch|finally|while|for|foreach|repeat|parallel|optional|try|group|subgraph)(?:[\s:]+(.*?))?\s*\{?$`, text)
	if m == nil || is(`^[\w ]*--?(>|x|\)).*:|^--?>`, m[2]) && (is(`^--?[>x)]`, m[2]) || m[1] != strings.ToLower(m[1])) {
		return false
	}
	word, label, r := blockWords(strings.ToLower(m[1])), m[2], opener
	if word != "rect" && word != "box" {
		label = s.text(label)
	}
	switch word {
	case "else", "and", "option":
		r = divider
	case "box", "group", "subgraph":
		if word = "box"; s.holdsMessages() { // a box cannot, so a shaded band takes its place
			at := slices.IndexFunc(s.source, func(raw string) bool { return !is(partyLine, raw) })
			if title := unquote(replace(`^(rgba?\(.*?\)|transparent)\s*`, label, "")); title != "" {
				s.source = slices.Insert(s.source, at, s.indent+"    Note: "+title)
			}
			s.ignore(compiled(`^(rgba?\(.*?\)|transparent)`).FindString(label))
			word, label = "rect", "rgb(245, 245, 245)"
		}
	}
	s.ignore(m[1])
	if built := strings.TrimSpace(word + " " + label); !strings.EqualFold(built, strings.Join(strings.Fields(text), " ")) {
		text = s.fixed("corrected the start of a block", text, built)
	}
	s.putAs(r, word, text)
	return true
}

const partyLine = `^\s*((participant|actor) |%%|$)`

// holdsMessages reports whether the block just opened has more in it than participants.
func (s *sequence) holdsMessages() bool {
	at := slices.IndexFunc(s.source, func(raw string) bool { return !is(partyLine, raw) })
	return at >= 0 && !is(`^\s*(end\b|\})`, s.source[at]) && (at == 0 || len(indentOf(s.source[at])) > len(s.indent))
}

// divide makes a divider fit the block that it is in, or starts a block with it.
func (s *sequence) divide(l *line, open []*line) int {
	reword := func(l *line, word string) {
		l.text, l.word = s.fixed("matched a block with its branches", strings.ToLower(l.word), word)+l.text[len(l.word):], word
	}
	for i, block := range slices.Backward(open) {
		if block.word == "opt" && l.word == "else" && len(block.indent) <= len(l.indent) {
			reword(block, "alt")
		}
		if word := map[string]string{"alt": "else", "par": "and", "par_over": "and", "critical": "option"}[block.word]; word != "" {
			reword(l, word)
			return i + 1
		}
	}
	reword(l, map[string]string{"else": "opt", "and": "par", "option": "opt"}[l.word])
	l.role = opener
	return len(open)
}

const unbalanced = "dropped the deactivation of a participant that is not active"

func (s *sequence) takeActivation(text string) bool {
	m := match(`(?i)^(activate|deactivate|destroy)\s+([^-\s][^>]*?);?$`, text)
	if m == nil {
		return false
	}
	keyword := strings.ToLower(m[1])
	for name := range strings.SplitSeq(replace(`\s#\w+$`, s.withoutComment(m[2]), ""), ",") {
		switch id := s.party(name); {
		case keyword == "deactivate" && s.active[id] == 0:
			s.comment(unbalanced, keyword+" "+id)
		default:
			s.active[id] += map[string]int{"activate": 1, "deactivate": -1}[keyword]
			s.put(keyword + " " + id)
		}
	}
	return true
}

func (s *sequence) takeMessage(text string) bool {
	if m := match(`^return\b:?\s*(.*)$`, text); m != nil && len(s.calls) > 0 {
		call := s.calls[len(s.calls)-1]
		text = s.fixed("turned return into a reply", text, call[1]+"-->>"+call[0]+": "+m[1])
	}
	head, _, _ := strings.Cut(strings.ReplaceAll(text, "::", "__"), ":")
	if is(`\(\)\s*(<<)?--?|>\s*\(\)|-[|\\/][\\/]|[\\/][|\\/]-`, head) && strings.Contains(text, ":") { // half arrows and central links
		s.put(text)
		return true
	}
	a, at := findArrow(head)
	if cross := compiled(`--?(x\s*|\))`).FindStringIndex(head); cross != nil && (at < 0 || a.head+a.tail == "") {
		at = cross[0]
		a = arrow{source: strings.TrimSpace(head[at:cross[1]])}
		a.shaft, a.head = a.source[:len(a.source)-1], a.source[len(a.source)-1:]
	}
	if at <= 0 {
		return false
	}
	m := match(`^\s*([+-]?)[+-]*\s*(?:\|([^|]*)\|\s*)?(.+)$`, text[at+len(a.source):])
	if m == nil {
		return false
	}
	sign, from := m[1], strings.TrimSpace(text[:at])
	to, label, colon := s.receiver(m[3])
	if inline := match(`^([^:]*?)\s*-+>+\s*([^:]+)$`, m[3]); inline != nil && a.head+a.tail == "" {
		to, label, colon = inline[2], inline[1], false
	}
	if to == "" {
		return false
	}
	s.rewrite(text, func() string {
		if !colon || m[2] != "" || is(`^\s*[+-]{2}`, text[at+len(a.source):]) {
			s.note("put a colon before a message")
		}
		label = s.text(strings.TrimSpace(m[2] + " " + label))
		if suffix := match(`^(.*\S)\s*(\+\+?|--?)$`, to); suffix != nil && slices.Contains(s.known, suffix[1]) {
			to, sign = suffix[1], s.fixed("corrected an arrow", "", suffix[2][:1])
		}
		if _, next := findArrow(to); next > 0 { // a chain
			s.note("put a statement on its own line")
			s.unread(to + ": " + label)
			to = strings.TrimSpace(to[:next])
		} else if first, others, several := strings.Cut(strings.ReplaceAll(to, " & ", ","), ","); several {
			s.note("put a statement on its own line")
			s.unread(from + a.source + others + ": " + label)
			to = first
		}
		if a.backwards() {
			from, to = to, from
		}
		return s.message(from, a, sign, to) + ": " + label
	})
	s.prose = len(s.out) - 1
	return true
}

// receiver splits what follows an arrow. With no colon, the longest known name is taken.
func (s *sequence) receiver(text string) (name, label string, colon bool) {
	before, _, colon := strings.Cut(strings.ReplaceAll(text, "::", "__"), ":")
	before = text[:len(before)]
	for _, known := range s.known {
		if len(known) > len(name) && strings.HasPrefix(text+" ", known+" ") && (!colon || len(known) < len(before)-1 && is(`[({"]|\bhttps?$`, before)) {
			name = known
		}
	}
	if colon && name == "" {
		return strings.TrimSpace(before), text[len(before)+1:], true
	}
	if name == "" {
		name, _, _ = strings.Cut(text, " ")
	}
	return name, unquote(strings.TrimPrefix(strings.TrimSpace(text[len(name):]), "- ")), false
}

func (s *sequence) message(fromName string, a arrow, sign, toName string) string {
	s.edges = append(s.edges, [2]string{fromName, toName})
	from, to, token := s.party(fromName), s.party(toName), a.source
	reply := a.dotted() || strings.HasPrefix(a.shaft, "--")
	if !is(validMessage, token) {
		s.note("corrected an arrow")
		if token = map[bool]string{false: "->>", true: "-->>"}[reply]; a.tail != "" && a.head != "" {
			token = "<<" + token
		}
	}
	if !reply {
		s.calls = append(s.calls, [2]string{fromName, toName})
	} else if len(s.calls) > 0 {
		s.calls = s.calls[:len(s.calls)-1]
	}
	switch {
	case sign == "+":
		s.active[to]++
	case sign == "-" && s.active[from] == 0:
		sign = s.fixed(unbalanced, sign, "")
	case sign == "-":
		s.active[from]--
	}
	return from + token + sign + to
}
