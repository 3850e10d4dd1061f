package main

import (
	"path/filepath"
	"testing"
)

func TestReferencesOfWhatIsDeclaredTwice(t *testing.T) {
	isolate(t)
	root := repository(t, "api.h", "#ifdef SMALL\n#define MOST 1\n#else\n#define MOST 9\n#endif\ntypedef struct node node;\nextern int count;\n")
	write(t, filepath.Join(root, "node.c"), "#include \"api.h\"\nstruct node { int id; };\nint count;\n")
	write(t, filepath.Join(root, "main.c"), "#include \"api.h\"\nint room = MOST;\nnode *first;\nvoid add(void) { count++; }\n")
	const want = "api.h\t6\tnode.c\t2\tnode\ttype\n" +
		"main.c\t2\tapi.h\t2\tMOST\tread\nmain.c\t2\tapi.h\t4\tMOST\tread\n" +
		"main.c\t3\tapi.h\t6\tnode\ttype\n" +
		"main.c\t4\tapi.h\t7\tcount\twrite\nmain.c\t4\tnode.c\t3\tcount\twrite\n"
	if got, _, _ := run(t, "analyze", root, "--references"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	// A bare name means the definition, which has the uses of what announces it.
	prints(t, "node *first;", "call", "references_to", "name=node:node", "--repo", root)
	prints(t, "count++", "call", "references_to", "name=count", "--repo", root)
}
