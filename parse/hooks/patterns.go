package hooks

import "strings"

// patterns is a set of names, in each of which one `*` is any text.
type patterns struct {
	exact map[string]bool
	open  []ends
}

type ends struct{ prefix, suffix string }

func (p *patterns) add(list ...string) {
	for _, pattern := range list {
		if prefix, suffix, isOpen := strings.Cut(pattern, "*"); isOpen {
			p.open = append(p.open, ends{prefix, suffix})
			continue
		} else if p.exact == nil {
			p.exact = map[string]bool{}
		}
		p.exact[pattern] = true
	}
}

func (p *patterns) isEmpty() bool { return p.exact == nil && p.open == nil }

func (p *patterns) match(name string) bool {
	for _, e := range p.open {
		if rest, ok := strings.CutPrefix(name, e.prefix); ok && strings.HasSuffix(rest, e.suffix) {
			return true
		}
	}
	return p.exact[name]
}
