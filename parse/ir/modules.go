package ir

import (
	"maps"
	"path"
	"slices"
	"sync"
)

// Modular is a Layout that knows which modules of a build depend on which. Where several have a
// definition of one name, a file means that of its own module, or else of the nearest dependency.
type Modular interface {
	// Modules may return nil.
	Modules() *Modules
}

// Modules is the modules of a repository's builds. Each is known by its folder, and holds the files
// below that which no other does. The nil Modules has none. It is safe for concurrent use.
type Modules struct {
	needs     map[string][]string
	distances sync.Map // by module, those of all that it reaches
}

// NewModules takes the direct dependencies of each module. It returns nil unless there are two modules.
func NewModules(needs map[string][]string) *Modules {
	if len(needs) < 2 {
		return nil
	}
	return &Modules{needs: needs}
}

// Equal reports whether two say the same.
func (m *Modules) Equal(other *Modules) bool {
	return m == other || m != nil && other != nil && maps.EqualFunc(m.needs, other.needs, slices.Equal)
}

// Of returns the module of a file, or "".
func (m *Modules) Of(file string) string {
	for m != nil && file != path.Dir(file) {
		if file = path.Dir(file); m.has(file) {
			return file
		}
	}
	return ""
}

func (m *Modules) has(folder string) bool {
	_, ok := m.needs[folder]
	return ok
}

// The distances that are no number of dependencies.
const (
	Unplaced  = 1 << 20 // one of the files is in no module
	Unrelated = Unplaced + 1
)

// Distance returns how many dependencies lead from the module of one file to that of another.
func (m *Modules) Distance(from, to string) int {
	start, end := m.Of(from), m.Of(to)
	switch {
	case start == "" || end == "":
		return Unplaced
	case start == end:
		return 0
	}
	known, ok := m.distances.Load(start)
	if !ok {
		known, _ = m.distances.LoadOrStore(start, m.reach(start))
	}
	if distance, ok := known.(map[string]int)[end]; ok {
		return distance
	}
	return Unrelated
}

func (m *Modules) reach(start string) map[string]int {
	distances := map[string]int{start: 0}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range m.needs[queue[0]] {
			if _, seen := distances[next]; !seen {
				distances[next], queue = distances[queue[0]]+1, append(queue, next)
			}
		}
	}
	return distances
}
