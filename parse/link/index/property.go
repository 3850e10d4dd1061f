package index

import (
	"strings"
	"unicode"
)

// FieldNamed returns the field of a name that is written in the body of s.
func (s Def) FieldNamed(name string) (Symbol, bool) {
	bind, ok := s.File.Declaring(s.File.Bound(s.Decl().Body, name))
	if !ok {
		return Symbol{}, false
	}
	return s.File.SymbolOf(bind, s.Decl().Body), true
}

// Accessed returns the field of a generated method, if a type around it has that in its body.
func (s Def) Accessed() (field Symbol, ok bool) {
	for owner := s; s.Decl().Field != 0 && owner.ID != 0 && !ok; {
		owner = owner.Parent()
		field, ok = owner.FieldNamed(s.File.Str(s.Decl().Field))
	}
	return field, ok
}

// AccessorNames returns what the methods that get and set a property are called. See ir.Rules.AccessorNames.
func AccessorNames(property string) (getter, setter string) {
	if rest, ok := strings.CutPrefix(property, "is"); ok && rest != "" && unicode.IsUpper(rune(rest[0])) {
		return property, "set" + rest
	}
	capitalised := strings.ToUpper(property[:1]) + property[1:]
	return "get" + capitalised, "set" + capitalised
}

// PropertyNames returns the properties that AccessorNames may give the name of a method for.
func PropertyNames(method string) []string {
	switch prefix, rest := method[:min(3, len(method))], method[min(3, len(method)):]; {
	case strings.HasPrefix(method, "is"):
		return []string{method}
	case rest != "" && prefix == "get":
		return []string{strings.ToLower(rest[:1]) + rest[1:], rest}
	case rest != "" && prefix == "set":
		return []string{strings.ToLower(rest[:1]) + rest[1:], "is" + rest, rest}
	}
	return nil
}
