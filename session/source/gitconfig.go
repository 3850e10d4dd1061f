package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// setting is a line of git's configuration. Its key is section.name or section.subsection.name,
// in lower case but for the subsection.
type setting struct{ key, value string }

// subsection returns the middle of a key that has this section and name.
func (s setting) subsection(section, name string) (string, bool) {
	rest, inSection := strings.CutPrefix(s.key, section+".")
	middle, named := strings.CutSuffix(rest, "."+name)
	return middle, inSection && named
}

func (s setting) is(section, name string) bool {
	_, ok := s.subsection(section, name)
	return ok
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

var (
	configSection = regexp.MustCompile(`^\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]`)
	configName    = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*)[ \t]*(=?)`)
	configEscape  = regexp.MustCompile(`\\(.)`)
)

// maxSectionSize bounds what each key repeats.
const maxSectionSize = 1024

// parseConfig returns a file's settings in order, on which includes depend. The library's
// decoder loses that, and stops at forms that git accepts.
func parseConfig(content []byte) (settings []setting) {
	section := ""
	for text := strings.ReplaceAll(string(walk.Decode(content)), "\r\n", "\n"); text != ""; {
		text = strings.TrimLeft(text, " \t\r\n")
		if m := configSection.FindStringSubmatch(text); m != nil {
			if section, text = strings.ToLower(m[1])+".", text[len(m[0]):]; m[2] != "" {
				section += configEscape.ReplaceAllString(m[2][:min(len(m[2]), maxSectionSize)], "$1") + "."
			}
		} else if m := configName.FindStringSubmatch(text); m != nil && len(section) < 2*maxSectionSize {
			s := setting{key: section + strings.ToLower(m[1])}
			if s.value, text = configValue(text[len(m[0]):]); m[2] == "" {
				s.value = "true"
			}
			settings = append(settings, s)
		} else {
			_, text, _ = strings.Cut(text, "\n")
		}
	}
	return settings
}

// configValue reads a value, with its quotes, escapes, continued lines and any comment after it.
func configValue(text string) (value, rest string) {
	var out []byte
	i, kept, quoted := 0, 0, false // kept leaves out trailing space
	for ; i < len(text) && text[i] != '\n' && (quoted || text[i] != '#' && text[i] != ';'); i++ {
		switch c := text[i]; {
		case !quoted && (c == ' ' || c == '\t'):
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			if known := strings.IndexByte("ntb", text[i]); known >= 0 {
				out = append(out, "\n\t\b"[known])
			} else if text[i] != '\n' {
				out = append(out, text[i])
			}
		default:
			out = append(out, c)
		}
		kept = len(out)
	}
	_, rest, _ = strings.Cut(text[i:], "\n")
	return string(out[:kept]), rest
}
