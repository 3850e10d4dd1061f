package diagram

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// The most boxes that a picture of imports is split into by choice, and the most that it can hold at a page's width.
const pleasantFolders, readableFolders = 14, 20

// part is the modules of one box: a file, or a folder without what has a box of its own.
type part struct {
	name    string // a folder's ends in a slash, and the top's is empty
	modules []int
	links   int
	isFile  bool
	partial bool // other boxes hold some of its folder

	focus, library, neighbour bool
}

func (p part) briefName() string {
	if p.isFile {
		return clip(path.Base(p.name))
	}
	return clip(path.Base(p.name) + "/")
}

// standing orders parts by how much they would be missed.
func (p part) standing() float64 { return float64(p.links) * math.Sqrt(float64(len(p.modules))) }

func folderOf(file string) string { return file[:strings.LastIndexByte(file, '/')+1] }

func (m *importing) file(module int) string { return m.Node(m.modules[module]).File }

// groupBy makes a part of the modules that have one name, and names it for the deepest folder that holds them all.
func (m *importing) groupBy(modules []int, name func(file string) string) (parts []part) {
	at := map[string]int{}
	for _, module := range modules {
		key := name(m.file(module))
		if _, known := at[key]; !known {
			at[key], parts = len(parts), append(parts, part{name: m.file(module), isFile: key == m.file(module)})
			if p := &parts[at[key]]; !p.isFile {
				p.name = folderOf(p.name)
			}
		}
		p := &parts[at[key]]
		for p.modules = append(p.modules, module); !strings.HasPrefix(m.file(module), p.name); {
			p.name = folderOf(strings.TrimSuffix(p.name, "/"))
		}
	}
	return parts
}

// pieces returns a folder's subfolders, and the files that lie in it as one more. One with no subfolder has its files.
func (m *importing) pieces(p part) []part {
	pieces := m.groupBy(p.modules, func(file string) string {
		folder, _, _ := strings.Cut(file[len(p.name):], "/")
		if len(folder) == len(file)-len(p.name) {
			return ""
		}
		return folder + "/"
	})
	if len(pieces) == 1 && pieces[0].name == p.name {
		return m.groupBy(p.modules, func(file string) string { return file })
	}
	for i := range pieces {
		pieces[i].partial = pieces[i].name == p.name
	}
	return pieces
}

// partition cuts the tree of folders where its picture says the most. It may give more parts than fit.
func (m *importing) partition(boxes int) (parts []part) {
	var own, beside []int
	for i, n := range m.modules {
		switch node := m.Node(n); {
		case node.Kind == graph.Proxy:
			parts = append(parts, part{name: node.Name, modules: []int{i}, isFile: true, library: true, focus: m.foci[n]})
		case m.foci[n]:
			parts = append(parts, part{name: node.File, modules: []int{i}, isFile: true, focus: true})
		case m.inFolder(n):
			own = append(own, i)
		default:
			beside = append(beside, i)
		}
	}
	for _, p := range m.groupBy(beside, folderOf) {
		p.neighbour, parts = true, append(parts, p)
	}
	fixed := min(len(parts), readableNeighbours, boxes/3)
	pleasant, most := m.comfortable(boxes, pleasantFolders)-fixed/2, m.comfortable(boxes, readableFolders)-fixed
	if pleasant = min(pleasant, most); len(own) <= most {
		return append(parts, m.groupBy(own, func(file string) string { return file })...)
	}
	cut := m.groupBy(own, func(string) string { return "" })
	for {
		slices.SortStableFunc(cut, func(a, b part) int { return len(b.modules) - len(a.modules) })
		var pieces []part
		at := slices.IndexFunc(cut, func(p part) bool {
			if p.isFile || len(p.modules)*pleasant < len(own) {
				return false
			}
			pieces = m.pieces(p)
			if pieces[0].isFile {
				return len(p.modules)*3 > len(own)*2
			}
			return len(p.modules)*2 > len(own) || len(cut)+len(pieces)-1 <= pleasant
		})
		if at < 0 {
			return append(parts, m.untangle(cut, most)...)
		}
		cut = slices.Replace(cut, at, at+1, pieces...)
	}
}

// untangle gives a subfolder its own box where that undoes a cycle of folders, while there is room.
func (m *importing) untangle(cut []part, most int) []part {
	const mostTrials = 120
	tangle := func(parts []part) (weight int, against []arrow) {
		_, weights := m.weigh(parts)
		against = upward(len(parts), weights)
		for _, a := range against {
			weight += weights[a]
		}
		return weight, against
	}
	for trials := 0; len(cut) < most; {
		now, against := tangle(cut)
		best, least := cut, now-max(1, now/4)+1 // a box must be worth its room
		for i, p := range cut {
			if p.isFile || !slices.ContainsFunc(against, func(a arrow) bool { return a.from == i || a.to == i }) {
				continue
			}
			for _, piece := range m.pieces(p) {
				if piece.isFile || piece.name == p.name || len(piece.modules) == len(p.modules) || trials == mostTrials {
					continue
				}
				trials++
				rest := part{name: p.name, partial: true, modules: slices.DeleteFunc(slices.Clone(p.modules), func(module int) bool { return strings.HasPrefix(m.file(module), piece.name) })}
				trial := append(slices.Replace(slices.Clone(cut), i, i+1, rest), piece)
				if weight, _ := tangle(trial); weight < least {
					best, least = trial, weight
				}
			}
		}
		if len(best) == len(cut) {
			break
		}
		cut = best
	}
	slices.SortStableFunc(cut, func(a, b part) int { return cmp.Compare(a.name, b.name) })
	return cut
}
