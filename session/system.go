package session

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/config"
)

// ForeignMark starts the ids and paths of a repository other than the one that is asked.
const ForeignMark = config.ForeignMark

// Member is one repository of a System.
type Member struct {
	*Session
	// Name tells it from the other members: its folder's name, and where two have that, a hash.
	Name string
}

// Prefix returns what goes before the ids and paths of the member, when another asks.
func (m Member) Prefix() string { return ForeignMark + m.Name + "/" }

// System is the sessions that a question may cross, one for each repository. The first asks.
type System []Member

// System returns a session and the newest session of each of the client's other repositories.
// Given several ids joined by commas, it returns those sessions instead.
func (r *Registry) System(client Client, ids string) (System, error) {
	var sessions []*Session
	for id := range strings.SplitSeq(ids, ",") {
		if id = strings.TrimSpace(id); id == "" && sessions != nil {
			continue
		}
		s, err := r.Get(client, id)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, s)
	}
	if len(sessions) == 1 {
		sessions = append(sessions, r.Sessions(client)...)
	}
	var system System
	uses := map[string]int{}
	for _, s := range sessions {
		if !slices.ContainsFunc(system, func(m Member) bool { return m.identity() == s.identity() }) {
			system = append(system, Member{s, s.shortName()})
			uses[s.shortName()]++
		}
	}
	for i, m := range system {
		if uses[m.Name] > 1 {
			system[i].Name = m.longName()
		}
	}
	return system, nil
}

// identity is the same for all sessions of one repository.
func (s *Session) identity() string {
	if from := s.options.remote; from != nil {
		return strings.ToLower(from.url)
	}
	return s.Root()
}

// shortName holds nothing that means something in an id.
func (s *Session) shortName() string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' {
			return c
		}
		return '_'
	}, path.Base(filepath.ToSlash(s.identity())))
}

// longName depends on the repository alone, so that an id never comes to mean another's node.
func (s *Session) longName() string {
	sum := sha256.Sum256([]byte(s.identity()))
	return fmt.Sprintf("%s~%x", s.shortName(), sum[:3])
}

// Split returns the member that qualifies a name, as in @billing/api:charge, and the rest of
// the name. It reports false for a name that no member qualifies.
func (sys System) Split(name string) (_ Member, rest string, ok bool, err error) {
	qualifier, rest, _ := strings.Cut(strings.TrimSpace(name), "/")
	qualifier, marked := strings.CutPrefix(qualifier, ForeignMark)
	var prefixes []string
	for _, m := range sys {
		switch {
		case !marked || rest == "":
		case qualifier == m.Name || qualifier == m.longName():
			return m, rest, true, nil
		case qualifier == m.shortName():
			prefixes = append(prefixes, m.Prefix()+rest)
		}
	}
	if prefixes != nil {
		err = fmt.Errorf("%.200q is %w: %d open repositories have that name; pass one of %s", name, graph.ErrAmbiguous, len(prefixes), strings.Join(prefixes, ", "))
	}
	return Member{}, name, false, err
}
