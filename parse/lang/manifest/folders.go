package manifest

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Join returns the path, from the root, that a manifest in dir means by a path with either
// kind of slash. What lies outside the repository starts with "../" or "/".
func Join(dir, written string) string {
	if written = strings.ReplaceAll(written, `\`, "/"); path.IsAbs(written) {
		return path.Clean(written)
	}
	return path.Join(dir, written)
}

// Upward yields dir and each folder above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// Below returns the rest of a path that is dir or lies within it.
func Below(dir, name string) (rest string, ok bool) {
	switch {
	case name == dir:
		return "", true
	case dir == ".":
		return name, true
	case len(name) > len(dir) && name[len(dir)] == '/' && name[:len(dir)] == dir:
		return name[len(dir)+1:], true
	}
	return "", false
}

// Holds reports whether a path is dir or lies within it.
func Holds(dir, name string) bool {
	_, ok := Below(dir, name)
	return ok
}

// Shared counts the leading segments that two paths have in common.
func Shared(a, b string) int {
	count, i := 0, 0
	for ; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	if i > 0 && (i == len(a) || a[i] == '/') && (i == len(b) || b[i] == '/') {
		count++
	}
	return count
}

// testFolders hold tests, or the sample projects and stand-ins for libraries that tests use.
var testFolders = strings.Fields(`test tests spec specs e2e testdata test-data test_data testsuite
	fixture fixtures test-fixtures test_fixtures testfixtures mock mocks stub stubs fake fakes`)

// IsFixture reports whether the way from the file at from to a folder leads into tests or
// their data. With an empty from, it starts outside the repository.
func IsFixture(folder, from string) bool {
	skip := Shared(folder, from)
	for segment := range strings.SplitSeq(folder, "/") {
		if skip--; skip < 0 && slices.Contains(testFolders, strings.ToLower(strings.Trim(segment, "_"))) {
			return true
		}
	}
	return false
}

// MayBeTest reports whether the path of a file suggests that it may use fixtures. It errs towards yes.
func MayBeTest(file string) bool {
	lower := strings.ToLower(file)
	return IsFixture(path.Dir(file), "") ||
		slices.ContainsFunc([]string{"test", "_spec.", ".spec.", "bench", "fuzz"}, func(word string) bool { return strings.Contains(lower, word) })
}
