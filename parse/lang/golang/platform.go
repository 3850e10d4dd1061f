package golang

import (
	"go/ast"
	"go/build/constraint"
	"path"
	"slices"
	"strings"
)

// The two axes of ir.Header.Excluded, the commonest value first.
var axes = [2][]string{
	strings.Fields("linux darwin windows freebsd openbsd netbsd dragonfly solaris illumos aix android ios plan9 js wasip1 zos hurd"),
	strings.Fields("amd64 arm64 386 arm riscv64 ppc64 ppc64le s390x loong64 mips mipsle mips64 mips64le wasm sparc64"),
}

// alsoSatisfies gives the system whose files another one builds too.
var alsoSatisfies = map[string]string{"android": "linux", "ios": "darwin", "illumos": "solaris"}

var notUnix = []string{"windows", "plan9", "js", "wasip1", "zos"}

func buildConstraint(tree *ast.File) constraint.Expr {
	for _, group := range tree.Comments {
		if group.Pos() > tree.Package {
			break
		}
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil {
				return expr
			}
		}
	}
	return nil
}

func isIgnored(expr constraint.Expr) bool {
	return expr != nil && !canHold(expr, true, func(tag string) (holds, known bool) { return false, tag == "ignore" })
}

// excludedPlatforms returns the systems and processors that never build a file.
func excludedPlatforms(file string, expr constraint.Expr) (excluded [2]uint64) {
	name, _, _ := strings.Cut(path.Base(file), ".")
	parts := strings.Split(strings.TrimSuffix(name, "_test"), "_")[1:]
	for _, axis := range []int{1, 0} {
		if len(parts) == 0 || !slices.Contains(axes[axis], parts[len(parts)-1]) {
			continue
		}
		var named constraint.Expr = &constraint.TagExpr{Tag: parts[len(parts)-1]}
		if expr != nil {
			named = &constraint.AndExpr{X: named, Y: expr}
		}
		expr, parts = named, parts[:len(parts)-1]
	}
	if expr == nil {
		return excluded
	}
	for axis, values := range axes {
		excluded[axis] = ^uint64(0) << len(values)
		for bit, value := range values {
			if !canHold(expr, true, func(tag string) (holds, known bool) {
				if tag == "unix" {
					return !slices.Contains(notUnix, value), axis == 0
				}
				return tag == value || tag == alsoSatisfies[value], slices.Contains(values, tag)
			}) {
				excluded[axis] |= 1 << bit
			}
		}
		if excluded[axis] == ^uint64(0) { // a platform that is not listed
			excluded[axis] = 0
		}
	}
	return excluded
}

// canHold reports whether expr can come out as want, given the tags that are known.
func canHold(expr constraint.Expr, want bool, tag func(string) (holds, known bool)) bool {
	var x, y constraint.Expr
	both := want
	switch e := expr.(type) {
	case *constraint.TagExpr:
		holds, known := tag(e.Tag)
		return !known || holds == want
	case *constraint.NotExpr:
		return canHold(e.X, !want, tag)
	case *constraint.AndExpr:
		x, y = e.X, e.Y
	case *constraint.OrExpr:
		x, y, both = e.X, e.Y, !want
	}
	if both {
		return canHold(x, want, tag) && canHold(y, want, tag)
	}
	return canHold(x, want, tag) || canHold(y, want, tag)
}
