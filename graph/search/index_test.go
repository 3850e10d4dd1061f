package search

import (
	"context"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

func TestParts(t *testing.T) {
	s := splitters.Get().(*splitter)
	for word, want := range map[string]string{
		"parseHTTPHeaders": "parse http headers", "userIDs": "user ids", "URLsToFetch": "urls to fetch", "__MAX_AGE__": "max age",
		"sha256Sum": "sha 256 sum", "ÉtatCivil": "état civil", "登录Form": "登 录 form", "_": "",
	} {
		s.divide([]byte(word))
		var parts []string
		for i := range s.ends {
			parts = append(parts, string(s.part(i)))
		}
		if got := strings.Join(parts, " "); got != want {
			t.Errorf("%s has the parts %s, want %s", word, got, want)
		}
	}
}

func TestStems(t *testing.T) {
	s, groups := splitters.Get().(*splitter), map[term]string{}
	for _, group := range []string{"parse parser parsing parsed", "log logs logger logging", "retry retries", "user users", "use used", "edit editor", "call caller"} {
		for word := range strings.FieldsSeq(group) {
			groups[s.termOf([]byte(word))] = group
		}
	}
	if len(groups) != 7 {
		t.Errorf("the stems are those of %q", slices.Sorted(maps.Values(groups)))
	}
}

func TestGenres(t *testing.T) {
	for want, paths := range map[genre]string{
		program:    "a.vue parse/lang/ruby/ruby.go locale/catalog.go run.sh",
		supporting: "a.sql ci/a.YML Makefile .editorconfig",
		prose:      "README docs/a.md lang/de/errors.php src/locales/pt-BR.json",
		data:       "go.sum package-lock.json a.min.css",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := genreOf(path, nil); got != want {
				t.Errorf("%s is of genre %d, want %d", path, got, want)
			}
		}
	}
}

// memory is some texts, which records those that are read.
type memory struct {
	files map[string]string
	read  []string
}

func (m *memory) Paths() []string             { return slices.Sorted(maps.Keys(m.files)) }
func (m *memory) Digest(path string) uint64   { return xxh3.HashString(m.files[path]) }
func (m *memory) Spelling(words.Key) []string { return m.Paths() }

func (m *memory) Each(_ context.Context, paths []string, use func(int, []byte, error) error) error {
	m.read = append(m.read, paths...)
	for i, path := range paths {
		if err := use(i, []byte(m.files[path]), nil); err != nil {
			return err
		}
	}
	return nil
}

func TestAnUpdateReadsOnlyWhatChangedAndEqualsAFreshIndex(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	files := map[string]string{}
	var index *Index
	for range 200 {
		before := maps.Clone(files)
		for range 1 + r.IntN(3) {
			if path := pick("a.go", "a/b.go", "a/c.md", "b.sql", "c"); r.IntN(3) == 0 {
				delete(files, path)
			} else {
				files[path] = strings.Repeat(pick("maxAge ", "max ages ", "x "), 1+r.IntN(2)*70)
			}
		}
		texts := &memory{files: files}
		changed := slices.DeleteFunc(texts.Paths(), func(path string) bool { return before[path] == files[path] })
		fresh, err := Update(t.Context(), &memory{files: files}, nil)
		if err == nil {
			index, err = Update(t.Context(), texts, index)
		}
		if err != nil || !reflect.DeepEqual(index, fresh) || !slices.Equal(texts.read, changed) {
			t.Fatalf("from %v to %v it read %v: %v", before, files, texts.read, err)
		}
	}
}
