package python

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// anchor starts a path that is known to start at the root of the repository.
const anchor = "\x00/"

// Bounds on the work of reading one path.
const (
	maxPathDepth = 32
	maxPathBytes = 1024
)

// pathReader works out the paths that a file builds from its own. An unknown one is empty.
type pathReader struct {
	*lowerer
	variables map[string]string
}

// hintSearchPath tells the layout of the folders that the file adds to sys.path.
//
//	sys.path.insert(0, str(Path(__file__).parent.parent / "lib"))
func (l *lowerer) hintSearchPath(root syntax.Node) {
	if l.origins["path"] != "sys.path" && !strings.Contains(root.Text(), "sys.path") && !strings.Contains(root.Text(), "addsitedir") {
		return
	}
	r := pathReader{l, map[string]string{"__file__": anchor + l.path}}
	var first, last []string
	for n := range root.Descendants() {
		switch left, right := n.Field("left"), n.Field("right"); n.Kind() {
		case "assignment", "augmented_assignment":
			switch {
			case r.isSearchPath(left) && n.Kind() == "augmented_assignment":
				last = append(last, r.listed(right, 0)...)
			case r.isSearchPath(left) || left.Kind() == "subscript" && r.isSearchPath(left.Field("value")):
				first = append(first, backward(r.listed(right, 0))...)
			case left.Kind() == "identifier" && n.Kind() == "assignment":
				r.variables[left.Text()] = r.path(right, 0)
			}
		case "call":
			callee, args := n.Field("function"), n.Field("arguments")
			switch name := r.originalName(callee); {
			case name == "addsitedir":
				last = append(last, r.path(args.Child(0), 0))
			case !r.isSearchPath(callee.Field("object")):
			case name == "insert":
				first = append(first, r.path(args.Child(1), 0))
			case name == "append":
				last = append(last, r.path(args.Child(0), 0))
			case name == "extend":
				last = append(last, r.listed(args.Child(0), 0)...)
			}
		}
	}
	for _, folder := range append(backward(first), last...) {
		if rest, anchored := strings.CutPrefix(folder, anchor); anchored {
			l.hint(ir.SearchesFolder, path.Clean("./"+rest))
		} else if folder != "" && !path.IsAbs(folder) { // it starts where the script is run: in its own folder, or the root
			l.hint(ir.SearchesFolder, path.Join(path.Dir(l.path), folder))
			l.hint(ir.SearchesFolder, path.Clean(folder))
		}
	}
}

func backward(list []string) []string {
	slices.Reverse(list)
	return list
}

func (r pathReader) isSearchPath(n syntax.Node) bool {
	return n.Kind() == "identifier" && r.origins[n.Text()] == "sys.path" ||
		n.Kind() == "attribute" && n.Field("attribute").Text() == "path" && r.origins[n.Field("object").Text()] == "sys"
}

// listed returns the paths in a list, or in a sum of lists.
func (r pathReader) listed(n syntax.Node, depth int) (paths []string) {
	switch {
	case n.Kind() == "list" || n.Kind() == "tuple":
		for item := range n.Children() {
			paths = append(paths, r.path(item, 0))
		}
	case n.Kind() == "binary_operator" && depth < maxPathDepth:
		paths = append(r.listed(n.Field("left"), depth+1), r.listed(n.Field("right"), depth+1)...)
	}
	return paths
}

func (r pathReader) path(n syntax.Node, depth int) (found string) {
	if depth++; depth > maxPathDepth {
		return ""
	}
	switch n.Kind() {
	case "identifier":
		found = r.variables[n.Text()]
	case "parenthesized_expression":
		found = r.path(n.Child(0), depth)
	case "string":
		found = r.text(n, depth)
	case "binary_operator":
		if left, right := r.path(n.Field("left"), depth), r.path(n.Field("right"), depth); n.Has("/") {
			found = joinPaths(left, right)
		} else if n.Has("+") && left != "" && right != "" {
			found = left + right
		}
	case "attribute":
		switch n.Field("attribute").Text() {
		case "parent":
			found = joinPaths(r.path(n.Field("object"), depth), "..")
		case "pardir":
			found = ".."
		case "sep":
			found = "/"
		}
	case "subscript":
		holder := n.Field("value")
		if i, err := strconv.Atoi(n.Field("subscript").Text()); err == nil && i >= 0 && i < maxPathDepth && holder.Field("attribute").Text() == "parents" {
			found = joinPaths(r.path(holder.Field("object"), depth), strings.Repeat("../", i+1))
		} else if err == nil && i == 0 && r.isSearchPath(holder) {
			found = anchor + path.Dir(r.lowerer.path)
		}
	case "call":
		found = r.result(n.Field("function"), n.Field("arguments"), depth)
	}
	if len(found) > maxPathBytes {
		return ""
	}
	return found
}

func (r pathReader) text(n syntax.Node, depth int) string {
	var whole strings.Builder
	for part := range n.Children() {
		switch part.Kind() {
		case "string_content":
			whole.WriteString(strings.ReplaceAll(part.Text(), `\`, "/"))
		case "interpolation":
			filled := r.path(part.Child(0), depth)
			if filled == "" {
				return ""
			}
			whole.WriteString(filled)
		}
	}
	return whole.String()
}

// result returns what a function of os.path or of pathlib gives.
func (r pathReader) result(callee, args syntax.Node, depth int) string {
	var parts []string
	for arg := range args.Children() {
		if arg.Kind() != "keyword_argument" {
			parts = append(parts, r.path(arg, depth))
		}
	}
	switch r.originalName(callee) {
	case "str", "fspath", "abspath", "realpath", "normpath", "join", "Path", "PurePath":
		return joinPaths(parts...)
	case "dirname":
		return joinPaths(joinPaths(parts...), "..")
	case "getcwd", "cwd":
		return "."
	case "resolve", "absolute", "as_posix", "joinpath":
		return joinPaths(append([]string{r.path(callee.Field("object"), depth)}, parts...)...)
	case "with_name":
		return joinPaths(r.path(callee.Field("object"), depth), "..", joinPaths(parts...))
	}
	return ""
}

// joinPaths leaves the steps of a path as they are, so that its anchor stays.
func joinPaths(parts ...string) string {
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.Join(parts, "/")
}

// addedFolders is what the files of a repository add to the search path.
type addedFolders struct {
	below  map[string][]string // by the folder of the conftest.py that adds them
	beside map[string][]string // by the folder of any file that does
}

// maxAdded bounds the folders that one file, or the files of one folder, may add.
const maxAdded = 32

func searchedBy(file ir.Source) (folders []string) {
	for _, hint := range file.Hints {
		if hint.Kind == ir.SearchesFolder && len(folders) < maxAdded {
			folders = append(folders, hint.Name)
		}
	}
	return folders
}

func newAddedFolders(sources []ir.Source) addedFolders {
	a := addedFolders{map[string][]string{}, map[string][]string{}}
	for _, source := range sources {
		home := path.Dir(source.Path)
		for _, folder := range searchedBy(source) {
			if path.Base(source.Path) == "conftest.py" {
				a.below[home] = append(a.below[home], folder)
			} else if len(a.beside[home]) < maxAdded && !slices.Contains(a.beside[home], folder) {
				a.beside[home] = append(a.beside[home], folder)
			}
		}
	}
	return a
}

// surely returns the folders that are on the path when a file imports: its own, then those of its tests' set-up.
func (a addedFolders) surely(file ir.Source) []string {
	folders := searchedBy(file)
	if len(a.below) > 0 {
		for above := range manifest.Upward(path.Dir(file.Path)) {
			folders = append(folders, a.below[above]...)
		}
	}
	return folders
}
