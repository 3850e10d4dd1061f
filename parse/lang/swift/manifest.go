package swift

import (
	"path"
	"slices"
	"strings"
)

// isManifest reports whether a file is a Package.swift, or one for some version of the tools.
func isManifest(file string) bool {
	name := path.Base(file)
	return name == "Package.swift" || strings.HasPrefix(name, "Package@swift-") && strings.HasSuffix(name, ".swift")
}

// call is a call such as `.target(name: "A", exclude: ["x", "y"])`, with the strings under each label.
type call struct {
	function string
	labelled map[string][]string
	label    string // the latest
	inTarget bool
}

func (c *call) text(label string) string { return strings.Join(c.labelled[label], "") }

// isTarget reports whether c declares a target with sources. Within one, `.target` names a dependency.
func (c *call) isTarget() bool {
	declares := c.function == "target" || c.function == "macro" || c.function == "plugin" && c.labelled["capability"] != nil ||
		strings.HasSuffix(c.function, "Target") && c.function != "binaryTarget"
	return declares && !c.inTarget
}

// folders lists where SwiftPM looks for the sources of a target, in order.
func (c *call) folders() []string {
	if written := c.labelled["path"]; len(written) > 0 {
		return written[:1]
	}
	parents := []string{"Sources", "Source", "src", "srcs", "Tests"}
	switch c.function {
	case "testTarget":
		parents = slices.Insert(parents, 0, "Tests")
	case "plugin":
		parents = []string{"Plugins"}
	}
	for i, parent := range parents {
		parents[i] = parent + "/" + c.text("name")
	}
	return parents
}

// calls finds the calls in a manifest, without running it.
func calls(source string) (found []*call) {
	open, word := []*call{{labelled: map[string][]string{}}}, ""
	for i := 0; i < len(source); i++ {
		top := open[len(open)-1]
		switch rest := source[i:]; {
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			i += len(line)
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			i += len(comment) + 3
		case rest[0] == '"':
			text := quotedText(rest)
			i += len(text) + 1
			top.labelled[top.label] = append(top.labelled[top.label], text)
		case rest[0] == ':':
			top.label, top.labelled[word] = word, []string{}
		case rest[0] == '(':
			c := &call{function: word, labelled: map[string][]string{}, inTarget: top.inTarget || top.isTarget()}
			open, found, word = append(open, c), append(found, c), ""
		case rest[0] == ')' && len(open) > 1:
			open = open[:len(open)-1]
		case isWordByte(rune(rest[0])):
			word = rest[:len(rest)-len(strings.TrimLeftFunc(rest, isWordByte))]
			i += len(word) - 1
		}
	}
	return found
}

// quotedText returns the text, as written, of the string that rest starts with.
func quotedText(rest string) string {
	end := 1
	for ; end < len(rest) && rest[end] != '"'; end++ {
		if rest[end] == '\\' {
			end++
		}
	}
	return rest[1:min(end, len(rest))]
}

func isWordByte(c rune) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// moduleName makes an identifier of a target's name, as SwiftPM does.
func moduleName(target string) string {
	return strings.Map(func(c rune) rune {
		if c < 0x80 && !isWordByte(c) {
			return '_'
		}
		return c
	}, target)
}
