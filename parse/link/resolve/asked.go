package resolve

import (
	"iter"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A library's function that no prelude declares is often asked for a type of ours, and gives one:
//
//	context.getBean(Kettle.class).start()
//	target.GetComponent<Lamp>().Open()
//
// Only the words of its name tell whether it does. Its result stays the library's value, and is
// Holding: a member that the type declares is inferred to be meant, and any other is the library's.

// wordRole is what a word in a function's name says of its result.
type wordRole uint8

const (
	gives wordRole = 1 << iota // it is of the type that is asked for
	casts                      // likewise, if that is a type argument. A function of such a name that is passed a class may only describe a conversion
	wraps                      // it holds values of that type
	about                      // it is some other thing, made for that type
)

var wordRoles = func() map[string]wordRole {
	roles := map[string]wordRole{}
	for role, words := range map[wordRole]string{
		gives: "get find resolve lookup locate require obtain acquire provide inject invoke fetch load read receive deserialize unmarshal decode parse " +
			"from convert map adapt unwrap create make new instantiate dequeue mock mockk spy stub fake substitute " +
			"instance bean component service object model value body",
		casts: "cast downcast",
		wraps: "all list many array entity lazy optional provider future stream beans components services objects instances values",
		about: "logger log repository dao collection table query builder factory adapter serializer reader writer mapping validator handler listener " +
			"channel queue cache store state signal flow event name type class token metadata schema fields methods hints members",
	} {
		for word := range strings.FieldsSeq(words) {
			roles[word] = role
		}
	}
	return roles
}()

// wordsOf yields the words of a name in any style: `getBean`, `from_str`, `ReadAsJSON`.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		isUpper := func(i int) bool { return name[i] >= 'A' && name[i] <= 'Z' }
		for start, i := 0, 1; start < len(name); i++ {
			if i == len(name) || name[i] == '_' || isUpper(i) && !isUpper(i-1) {
				if !yield(strings.TrimPrefix(name[start:i], "_")) {
					return
				}
				start = i
			}
		}
	}
}

// roleOf returns what the name of a function says of its result. After a preposition, `Type` and
// `Class` speak of the argument: `FindObjectOfType`, `plainToClass`.
func roleOf(name string) (role wordRole) {
	var buffer [16]byte
	follows := false
	for word := range wordsOf(name) {
		lower := buffer[:copy(buffer[:], word)]
		for i := range lower {
			lower[i] |= 'a' - 'A'
		}
		switch known := wordRoles[string(lower)]; {
		case follows && (string(lower) == "type" || string(lower) == "class"):
			role |= gives
		default:
			role |= known
		}
		follows = slices.Contains([]string{"of", "by", "to", "as"}, string(lower))
	}
	return role
}

// askedType returns the type of ours that a call of a library's function asks for, by its only type
// argument or its only class among the arguments, with the flags that its result then has.
func (e *calls) askedType(fn *value.Value, c call) (asked value.Set, how value.Flags) {
	if fn.Is(value.Holding) && len(fn.Args) == 1 {
		return fn.Args[0], fn.Flags & (value.Holding | value.Asked)
	}
	if len(fn.Args) > 1 || len(fn.Args) == 0 && (len(c.arguments()) == 0 || e.view.File.Rules.ClosedLibraries) {
		return nil, 0
	}
	role := roleOf(index.LastSegment(fn.Name))
	if role&gives == 0 && (role&casts == 0 || len(fn.Args) == 0) || role&about != 0 {
		return nil, 0
	}
	if role&wraps == 0 {
		how = value.Holding
	}
	if len(fn.Args) == 1 {
		return fn.Args[0].Filter((*value.Value).IsOurs), how
	}
	for _, arg := range c.arguments() {
		if named := e.classGiven(c.File, arg); len(named) > 0 && asked != nil {
			return nil, 0
		} else if len(named) > 0 {
			asked = named
		}
	}
	return asked, how | value.Asked
}

// classGiven returns the instances of the class of ours that an argument is: `Kettle`, `Kettle.class`.
func (e *calls) classGiven(f *index.File, arg ir.ExprID) value.Set {
	return e.eval(f, arg).FlatMap(func(v *value.Value) value.Set {
		switch {
		case v.Kind == value.Class && v.Decl().Kind != ir.Namespace:
			return e.types.instances(v.Alone())
		case v.Kind == value.Instance && v.File.Prelude && len(v.Args) == 1 && strings.HasSuffix(v.TypeName(), "Class"):
			return v.Args[0]
		}
		return nil
	}).Filter((*value.Value).IsOurs)
}

// unwraps reports whether a member of a library's value by convention gives what that holds, or a holder of the same.
//
//	Provider<Kettle> kettles; kettles.get().start();
func unwraps(name string) bool {
	switch name {
	case "get", "Get", "value", "Value", "getValue", "getObject", "Object", "getBody", "body", "data", "Result", "GetResult", "GetAwaiter", "ConfigureAwait",
		"unwrap", "expect", "unwrap_or_default", "ok", "context", "map_err", "into_inner", "orElseThrow", "getOrThrow", "getOrNull", "block", "join", "await":
		return true
	}
	return false
}

// heldMember returns a member that the type of a Holding value has in the repository.
func (e *members) heldMember(v *value.Value, name string, sp space) value.Set {
	if !v.Is(value.Holding) || len(v.Args) == 0 {
		return nil
	}
	found := e.of(v.Args[0], name, sp)
	if len(found) == 0 || found.Any(func(m *value.Value) bool {
		return m.Kind == value.External || m.Kind == value.Function && m.File.Prelude
	}) {
		return nil
	}
	return found.With(value.Inferred, 0)
}
