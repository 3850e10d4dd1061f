package graph

import "strings"

// Member returns what follows the module in a plain id; for a module, nothing.
func Member(id string) string { return plainID(Within(id)) }

var dotted = strings.NewReplacer("::", ".", ":", ".", "/", ".", `\.`, ".")

// IDEndsWith reports whether suffix is the last whole segments of an id, or of its plain form.
func IDEndsWith(id, suffix string) bool { return endsWith(id, suffix) || endsWith(plainID(id), suffix) }

// endsWith reports whether suffix is the last whole segments of name.
func endsWith(name, suffix string) bool {
	rest, ok := strings.CutSuffix(name, suffix)
	return ok && (rest == "" || isSeparator(rest[len(rest)-1]) && !strings.HasSuffix(rest, `\.`))
}

// plainID returns an id without the ordinal and the parameter list that tell
// repeated and overloaded definitions apart.
func plainID(id string) string {
	end := len(id)
	for end > 0 && '0' <= id[end-1] && id[end-1] <= '9' {
		end--
	}
	if end > 1 && end < len(id) && id[end-1] == '#' {
		id = id[:end-1]
	}
	if !strings.HasSuffix(id, ")") {
		return id
	}
	depth := 0
	for i := len(id) - 1; i > 0; i-- {
		switch id[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return id[:i]
			}
		}
	}
	return id
}

// LastSegment returns the part that an id shares with each of its suffixes.
func LastSegment(id string) string {
	id = plainID(id)
	for i := len(id) - 2; i >= 0; i-- {
		if isSeparator(id[i]) {
			return id[i+1:]
		}
	}
	return id
}

func isSeparator(c byte) bool { return c == '.' || c == ':' || c == '/' }

// Within returns what follows the module in an id, with any ordinal or parameters. It is the same
// in every graph that has the node's file.
func Within(id string) string {
	for i := 0; i < len(id); i++ {
		switch id[i] {
		case '\\':
			i++
		case ':':
			return id[i+1:]
		}
	}
	return ""
}
