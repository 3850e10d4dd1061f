package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/tools/tool"
)

const referenceIntroduction = `# Tools

<!-- Generated from the catalog by: go test ./tools ./tools/mcpserver -update -->

Each tool is available over MCP and as ´trailmark call TOOL KEY=VALUE...´. An answer comes as text and as a JSON object, each complete.

## Names

A name is read as an exact id (´store:Store.Save´), a bare name, a suffix (´Store.Save´), a file's path or ´path:line´ (the path may be absolute), a [route](navigating.md#routes) (´GET /users/42´) or an external name (´os/exec.Command´, then ´exec.Command´). The first reading with a match wins, and a warning lists what else the name could mean. Failing those, ´store.connect´, ´folder.connect´ and ´store.py:connect´ are understood, the last at any depth of that file. Several matches, or none, are an error that lists ids to try, each match with its kind and place.

A class stands for its constructors too. A module stands for its top-level code; if that has no calls to report and one function has the name, that function is meant.

## Lists

| Field | Meaning |
|---|---|
| ´repo_path´ | The repository, with ´ref´ or ´snapshot´ if the session is frozen |
| ´total´, ´in_tests´ | Rows in the whole list, and how many are test code |
| ´next_cursor´ | Present if there are more. It survives an edit that leaves the earlier rows in place, and is refused otherwise |
| ´warnings´ | What the answer may be missing, and how to see it. In text, lines that start with ´!´ |
| ´may_be_missing´ | ´unresolved_call_sites´; for callers, the ´cut_value_call_sites´ among those, which call a function value, were cut short by a bound, and may run a function that is passed or stored; ´less_sure_call_sites´ that ´min_confidence´ hid; for callees, ´inferred_call_sites´, where more functions may flow than are known |
| ´result´ | The rows. A node's row has ´id´, ´kind´, ´location´, and ´test´ or ´generated´ if so |

A page holds as many rows as let each form fit 8,000 bytes and 250 lines, and at least one. The JSON is the larger, so a page has about twice the rows where only text is sent: by ´call´ without ´--json´, and by ´serve --text-only´.

Text says nothing twice. The structured form has every id and path whole.

| Text | Means |
|---|---|
| ´src.store:Disk.Save method .go:9-11´ | The file is the id's module, with slashes for its dots (´\.´ is a dot), and this extension: ´src/store.go´. Any other path is written whole |
| ´14: s.Save(order)´, under a row | Line 14 of the caller's file |
| ´Disk.Save´, ´Disk.Save at 10´ | The last id above that ends so, and line 10 of its file |
| ´# untrusted_external, api, high, Django´ | What the rows below have in common |

A path reads like a stack trace: each node has the line that calls the next.

## Links

| ´via´ | Meaning |
|---|---|
| ´call´ | The site calls the function |
| ´dispatch´ | The site calls ´declared´, an interface or base method, and may reach this override |
| ´reference´ | The site passes or stores the function, or reads it as a property |
| ´unresolved´ | The site could not be bound. Such rows appear with ´min_confidence=uncertain´ |

´confidence´ is ´certain´ (scopes, imports and declared types settle it), ´inferred´ (values were followed) or ´uncertain´ (only the name matches). Text marks every link but a certain call. A row quotes three ´call_sites´; further ones are in the last one's ´more_lines´.

| ´reason´ of an unresolved call | Meaning |
|---|---|
| ´unknown_receiver´ | The receiver's type is not known |
| ´unknown_member´ | The type is known, and lacks the member |
| ´unknown_name´ | Nothing in scope has the name |
| ´function_value´ | The callee is a value, and no named function is known to flow there |
| ´anonymous_function´ | The callee is a function literal, whose calls belong to the node around it |
| ´ambiguous_overload´ | The arguments do not tell the overloads apart |
| ´too_many_values´, ´too_many_sources´ | More values, or more parameters and fields, flow there than are followed |
| ´too_many_items´, ´too_many_assignments´ | A literal has more items, a variable more assignments, or a function more returns than are followed |
| ´too_many_declarations´, ´too_many_related_types´ | The name has more declarations, or the type more ancestors or subtypes, than are looked at |
| ´too_deep´, ´too_much_work´ | Types or definitions nest too deeply, or the call takes more work than one is given |

A reason that starts with ´too_´ is a [bound](limits.md#bounds-of-the-resolver) of the resolver. The call keeps the callees that were found, and may have more.
`

// Reference returns the manual page of the catalog, in Markdown.
func Reference() string {
	var b strings.Builder
	b.WriteString(strings.ReplaceAll(referenceIntroduction, "´", "`"))
	var set tool.Set
	for _, t := range Catalog() {
		if t.Set != set {
			set = t.Set
			fmt.Fprintf(&b, "\n## Toolset `%s`\n", set)
		}
		fmt.Fprintf(&b, "\n### `%s`\n\n%s\n\n| Parameter | Value | Default | Meaning |\n|---|---|---|---|\n", t.Name, t.Doc)
		for _, p := range t.Params {
			fallback := strings.Trim(string(p.Default), `"`)
			if p.Required {
				fallback = "required"
			}
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", p.Name, cmp.Or(strings.Join(p.Enum, ", "), string(p.Type)), fallback, cmp.Or(p.Help, p.Doc+"."))
		}
		fmt.Fprintf(&b, "\nReturns: %s\n", t.Returns)
	}
	return b.String()
}
