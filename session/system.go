package session

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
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
	var open map[string]*Session
	for id := range strings.SplitSeq(ids, ",") {
		if id = strings.TrimSpace(id); id == "" && sessions != nil {
			continue
		}
		if len(sessions) == 1 {
			open = r.byID()
		}
		s := open[id]
		if s == nil {
			var err error
			if s, err = r.Get(client, id); err != nil {
				return nil, err
			}
		}
		sessions = append(sessions, s)
	}
	if len(sessions) == 1 {
		sessions = append(sessions, r.Sessions(client)...)
	}
	var system System
	uses, seen := map[string]int{}, map[string]bool{}
	for _, s := range sessions {
		if identity := s.identity(); !seen[identity] {
			m := Member{s, s.shortName()}
			system, seen[identity] = append(system, m), true
			uses[m.Name]++
		}
	}
	for i, m := range system {
		if uses[m.Name] > 1 {
			system[i].Name = m.longName()
		}
	}
	return system, nil
}

func (r *Registry) byID() map[string]*Session {
	open := map[string]*Session{}
	for _, s := range r.all() {
		open[s.id] = s
	}
	return open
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
	qualifier, rest, marked := cutQualifier(name)
	if !marked {
		return Member{}, name, false, nil
	}
	var prefixes []string
	for _, m := range sys {
		switch {
		case qualifier == m.Name || strings.HasPrefix(qualifier, m.Name+"~") && qualifier == m.longName():
			return m, rest, true, nil
		case strings.HasPrefix(m.Name, qualifier) && qualifier == m.shortName():
			prefixes = append(prefixes, m.Prefix()+rest)
		}
	}
	if prefixes != nil {
		err = fmt.Errorf("%.200q is %w: %d open repositories have that name; pass one of %s", name, graph.ErrAmbiguous, len(prefixes), strings.Join(prefixes, ", "))
	}
	return Member{}, name, false, err
}

// cutQualifier returns billing and api:charge for @billing/api:charge.
func cutQualifier(name string) (qualifier, rest string, ok bool) {
	qualifier, rest, _ = strings.Cut(strings.TrimSpace(name), "/")
	qualifier, marked := strings.CutPrefix(qualifier, ForeignMark)
	return qualifier, rest, marked && rest != ""
}
