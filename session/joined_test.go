package session

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// openIn opens some folders of a root, in order.
func openIn(t testing.TB, r *Registry, root string, folders ...string) {
	t.Helper()
	for _, folder := range folders {
		if _, err := r.Open(t.Context(), "", Options{Path: filepath.Join(root, folder)}); err != nil {
			t.Fatal(err)
		}
	}
}

// joinAll joins the open sessions to one of them, by default the newest.
func joinAll(t testing.TB, r *Registry, id string) *Joined {
	t.Helper()
	system, err := r.System("", id)
	if err != nil {
		t.Fatal(err)
	}
	own, err := system[0].State(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	joined, err := system.Join(t.Context(), own)
	if err != nil {
		t.Fatal(err)
	}
	return joined
}

func TestAJoinGoesOnFromTheLast(t *testing.T) {
	f := newFixture(t)
	for _, folder := range []string{"a", "b", "c", "d"} {
		f.define(folder+"/x.go", "X")
	}
	r := f.registry()
	openIn(t, r, f.root, "a", "b", "c")
	first := joinAll(t, r, "")
	if joinAll(t, r, "") != first {
		t.Error("with no change, the sessions were joined again")
	}
	f.define("b/x.go", "Edited")
	edited := joinAll(t, r, "")
	openIn(t, r, f.root, "d")
	widened := joinAll(t, r, "")
	n := first.Graph().WithID("@a/x:X")[0]
	for _, later := range []*Joined{edited, widened} {
		if g := later.Graph(); g.WithID("@b/x:Edited") == nil || g.Node(n) != first.Graph().Node(n) {
			t.Errorf("among %d sessions the edit is missing, or another repository was copied again", len(later.Members))
		}
	}
}

func TestFoldersThatShareFilesAreNotJoined(t *testing.T) {
	f := newFixture(t)
	for _, folder := range []string{"app", "app/deep/lib", "app/hidden", "app2"} {
		f.define(folder+"/x.go", "X")
	}
	f.write("app/.trailmarkignore", "hidden/\n")
	for order, want := range map[string]string{
		"app/deep/lib app/hidden app2 app": "app app2 hidden",
		"app app/hidden app2 app/deep/lib": "lib app2 hidden",
	} {
		r := f.registry()
		openIn(t, r, f.root, strings.Fields(order)...)
		var names []string
		for _, m := range joinAll(t, r, "").Members {
			names = append(names, m.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("of %s, joined are %q; want %q", order, got, want)
		}
	}
}

func TestALinkFindsItsEndInAnyRepository(t *testing.T) {
	f := newFixture(t)
	f.define("app/x.go", "Send")
	f.define("one/jobs/take.go", "Take")
	f.define("one/twice.go", "Twice")
	f.define("two/twice.go", "Twice")
	var links strings.Builder
	for _, target := range []string{"Take", "jobs.take:Take", "take.go:2", "jobs/take.go", "@one/Twice", "Twice", "Nowhere"} {
		fmt.Fprintf(&links, "[[link]]\nsource = \"Send\"\ntarget = %q\ntarget_external = true\n", target)
	}
	f.write("app/.trailmark/links.toml", links.String())
	r := f.registry()
	openIn(t, r, f.root, "one", "two", "app")
	joined := joinAll(t, r, "")
	var got []string
	for e := range joined.Graph().Declared() {
		if id := joined.Graph().Node(e.To).ID; strings.HasPrefix(id, ForeignMark) {
			got = append(got, id)
		}
	}
	if want := []string{"@one/jobs.take:Take", "@one/jobs.take:Take", "@one/jobs.take:Take", "@one/jobs.take", "@one/twice:Twice"}; !slices.Equal(got, want) {
		t.Errorf("the links lead to %q; want %q", got, want)
	}
	if notices := strings.Join(joined.Notices, "\n"); !strings.Contains(notices, `"Twice" matches 2 nodes`) || !strings.Contains(notices, "to or from two.") {
		t.Errorf("the notices are %s", notices)
	}
}

// BenchmarkWarmJoin is what each question across sessions pays when nothing has changed.
func BenchmarkWarmJoin(b *testing.B) {
	for _, count := range []int{20, 200} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			root := b.TempDir()
			r, err := NewRegistry(Config{CacheDir: b.TempDir(), DataDir: b.TempDir(), Watch: true})
			if err != nil {
				b.Fatal(err)
			}
			defer r.Shutdown()
			for i := range count {
				folder := fmt.Sprint("r", i)
				if err = os.Mkdir(filepath.Join(root, folder), 0o777); err == nil {
					err = os.WriteFile(filepath.Join(root, folder, "x.go"), []byte("package p\nfunc X() {}\n"), 0o666)
				}
				if err != nil {
					b.Fatal(err)
				}
				openIn(b, r, root, folder)
			}
			joinAll(b, r, "")
			for b.Loop() {
				joinAll(b, r, "")
			}
		})
	}
}
