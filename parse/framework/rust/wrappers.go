package rust

import (
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// wrappers declares types through which a handler is given a value: it matches one with a pattern, or dereferences it.
func wrappers(names fw.Words) string {
	text := "use std::ops::Deref;\n"
	for _, name := range names.List() {
		text += strings.ReplaceAll("pub struct W<T>(pub T); impl<T> Deref for W<T> { type Target = T; } "+
			"impl<T> W<T> { fn new(t: T) -> W<T>; fn into_inner(self) -> T; fn inner(&self) -> T; fn get_ref(&self) -> T; }\n", "W", name)
	}
	return text
}
