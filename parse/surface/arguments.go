package surface

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// find returns the arguments that are in a slot.
func find(s framework.Slot, args []observe.Arg) []observe.Arg {
	for place := range strings.FieldsSeq(string(s)) {
		first, rest, deeper := strings.Cut(place, ".")
		found := step(first, args)
		if deeper {
			var inner []observe.Arg
			for _, t := range thingsOf(found) {
				inner = append(inner, find(framework.Slot(rest), t.Items)...)
			}
			found = inner
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func step(to string, args []observe.Arg) []observe.Arg {
	if to == "*" {
		return args
	}
	number, onwards := strings.CutSuffix(to, "+")
	position, err := strconv.Atoi(number)
	if err != nil && to != "last" {
		if i := slices.IndexFunc(args, func(a observe.Arg) bool { return a.Name == to }); i >= 0 {
			return args[i : i+1]
		}
		return nil
	}
	if i := slices.IndexFunc(args, func(a observe.Arg) bool { return a.Name != "" }); i >= 0 {
		args = args[:i]
	}
	switch {
	case position >= len(args):
		return nil
	case onwards:
		return args[position:]
	case to != "last":
		return args[position : position+1]
	}
	last := args[len(args)-1:]
	if things := last[0].Things; len(things) == 1 && things[0].Kind == observe.ListThing {
		if inner := step(to, things[0].Items); inner != nil {
			return inner
		}
	}
	return last
}

func thingsOf(args []observe.Arg) []observe.Thing {
	if len(args) == 1 {
		return args[0].Things
	}
	var things []observe.Thing
	for _, a := range args {
		things = append(things, a.Things...)
	}
	return things
}

// leaves returns what some arguments may be, with the items of lists in their place.
func leaves(args []observe.Arg) []observe.Thing {
	var things []observe.Thing
	for _, t := range thingsOf(args) {
		if t.Kind != observe.ListThing {
			things = append(things, t)
			continue
		}
		for _, item := range leaves(t.Items) {
			item.Wrappers = slices.Concat(t.Wrappers, item.Wrappers)
			things = append(things, item)
		}
	}
	return things
}

// hole stands, within this package, for a part of a text that is not constant.
const hole = framework.Unknown

func textOf(t observe.Thing) string { return strings.Join(t.Parts, hole) }

// texts returns the strings that some arguments may be. One with no known text is a hole.
func texts(args []observe.Arg) []string {
	var found []string
	for _, a := range args {
		before := len(found)
		for _, t := range a.Things {
			switch t.Kind {
			case observe.TextThing:
				found = append(found, textOf(t))
			case observe.ListThing:
				if len(t.Items) == 0 {
					found = append(found, "")
				}
				found = append(found, texts(t.Items)...)
			}
		}
		if len(found) == before {
			found = append(found, hole)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

const anyMethod = "ANY"

// methodsOfCall returns the HTTP methods that a call gives in a slot, or else the fixed
// ones. None means any.
func methodsOfCall(o *observe.Observation, s framework.Slot, fixed framework.Method) []string {
	if given := find(s, o.Args); given != nil {
		return methodsAmong(given)
	}
	return fixedMethods(fixed, o.Name)
}

func fixedMethods(m framework.Method, called string) []string {
	if m == framework.Named {
		m = framework.Method(methodIn(called))
	}
	if m == "" {
		return nil
	}
	return strings.Fields(string(m))
}

// methodIn returns the HTTP method that a name such as `get`, `MethodPost`, `PutMapping`
// or `require_GET` holds, if any.
func methodIn(name string) string {
	name = strings.ToUpper(strings.TrimRight(framework.LastSegment(strings.TrimSuffix(name, "()")), "_"))
	if name == "DEL" {
		return "DELETE"
	}
	for method := range strings.FieldsSeq(string(framework.UpperVerbs)) {
		if strings.HasPrefix(name, method) || strings.HasSuffix(name, method) {
			return method
		}
	}
	return ""
}

// methodsAmong returns the HTTP methods that some arguments give, or none if one is not known.
func methodsAmong(args []observe.Arg) []string {
	var methods []string
	for _, t := range leaves(args) {
		method := methodIn(t.Name)
		if t.Kind == observe.TextThing {
			method = strings.ToUpper(textOf(t))
		} else if method == "" && len(args) == 1 && len(args[0].Things) > 1 {
			continue // the type of a constant, beside its name
		}
		if method == "" || method == "ALL" || strings.ContainsAny(method, "*"+hole) {
			return nil
		}
		methods = append(methods, strings.FieldsFunc(method, func(c rune) bool { return c == ',' || c == ' ' })...)
	}
	return methods
}

// maxJoined bounds the paths that some segments give. A segment that would give more is unknown.
const maxJoined = 16

// joined returns the paths that some arguments are the segments of. Those that are known to
// be no text, such as middleware, are passed over. Only one segment may vary, since it is not
// known which texts of two go together.
func joined(args []observe.Arg) []string {
	paths := []string{""}
	for i, a := range args {
		segments := texts(args[i : i+1])
		isList := slices.ContainsFunc(a.Things, func(t observe.Thing) bool { return t.Kind == observe.ListThing })
		if len(a.Things) == 0 || len(segments) > 1 && (isList || len(paths) > 1 || len(segments) > maxJoined) {
			segments = []string{hole}
		} else if len(segments) == 1 && segments[0] == hole {
			continue
		}
		var longer []string
		for _, path := range paths {
			for _, segment := range segments {
				longer = append(longer, path+"/"+segment)
			}
		}
		paths = longer
	}
	return paths
}
