package diagram

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// The most boxes that a picture of imports is split into by choice, and the most that it can hold at a page's width.
const pleasantFolders, readableFolders = 14, 18

// part is the modules of one box: a file, or a folder without what has a box of its own.
type part struct {
	name    string // a folder's ends in a slash, and the top's is empty
	modules []int
	links   int
	isFile  bool
	partial bool // other boxes hold some of its folder

	focus, library, neighbour bool
	untangles                 bool // it was taken out of a folder to undo a cycle
}

// briefName returns the end of a part's name, with the folder above if another of the parts ends alike.
func (p part) briefName(all []part) string {
	name := path.Base(p.name)
	if parent := path.Base(folderOf(strings.TrimSuffix(p.name, "/"))); parent != "." && slices.ContainsFunc(all, func(other part) bool { return other.name != p.name && path.Base(other.name) == name }) {
		name = parent + "/" + name
	}
	if !p.isFile {
		name += "/"
	}
	return clip(name)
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
		p.neighbour = true
		parts = append(parts, p)
	}
	fixed := min(len(parts), readableNeighbours, boxes/3)
	pleasant, most := m.comfortable(boxes, pleasantFolders)-fixed/2, m.comfortable(boxes, readableFolders)-fixed
	if pleasant = min(pleasant, most); len(own) <= most {
		return append(parts, m.groupBy(own, func(file string) string { return file })...)
	}
	sizeable := func(parts []part) (n int) { // crumbs, such as the settings beside a source folder, will mostly be left out
		for _, p := range parts {
			if !p.partial || len(p.modules)*100 >= len(own) {
				n++
			}
		}
		return n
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
			return len(p.modules)*3 > len(own) || sizeable(cut)+sizeable(pieces)-1 <= pleasant && len(cut)+len(pieces) <= 2*most
		})
		if at < 0 {
			return append(parts, m.untangle(cut, most)...)
		}
		cut = slices.Replace(cut, at, at+1, pieces...)
	}
}

// untangle gives a subfolder or a file its own box where that undoes a cycle of folders. If
// the cut is too large as it is, a few of those take the room of the least linked parts.
func (m *importing) untangle(cut []part, most int) []part {
	const mostRounds, mostTrials = 6, 8
	tangle := func(parts []part) (weight int, against []arrow, boxOf []int) {
		boxOf, weights := m.weigh(parts)
		against = upward(len(parts), weights)
		for _, a := range against {
			weight += weights[a]
		}
		return weight, against, boxOf
	}
	rounds := min(mostRounds, most-len(cut))
	if len(cut) > most {
		rounds = min(mostRounds, most/6)
	}
	for range rounds {
		now, against, boxOf := tangle(cut)
		best, least := cut, now-max(1, now/5)+1 // a box must be worth its room
		culprits := m.culprits(cut, against, boxOf)
		for _, name := range culprits[:min(len(culprits), mostTrials)] {
			if trial := m.peel(cut, name); trial != nil {
				if weight, _, _ := tangle(trial); weight < least {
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

// culprit is a subfolder or a file of one part.
type culprit struct {
	box  int
	name string
}

// culprits returns those at either end of the imports that point upward, the most involved first.
func (m *importing) culprits(cut []part, against []arrow, boxOf []int) []culprit {
	isUp, times := map[arrow]bool{}, map[culprit]int{}
	for _, a := range against {
		isUp[a] = true
	}
	for _, i := range m.imports {
		if !isUp[arrow{boxOf[i.from], boxOf[i.to]}] {
			continue
		}
		for _, module := range [...]int{i.from, i.to} {
			if p, name := cut[boxOf[module]], m.file(module); !p.isFile {
				if end := strings.IndexByte(name[len(p.name):], '/'); end >= 0 {
					times[culprit{boxOf[module], name[:len(p.name)+end+1]}] += 2
				} else if p.partial && module == i.from { // the files beside folders are of every layer
					times[culprit{boxOf[module], name}]++
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(times), func(a, b culprit) int { return cmp.Or(times[b]-times[a], cmp.Compare(a.name, b.name)) })
}

// peel returns a cut in which a culprit has its own part, or nil if it is all of one already.
func (m *importing) peel(cut []part, c culprit) []part {
	rest, own := part{name: cut[c.box].name, partial: true}, part{name: c.name, isFile: !strings.HasSuffix(c.name, "/"), untangles: true}
	for _, module := range cut[c.box].modules {
		if file := m.file(module); file == c.name || !own.isFile && strings.HasPrefix(file, c.name) {
			own.modules = append(own.modules, module)
		} else {
			rest.modules = append(rest.modules, module)
		}
	}
	if rest.modules == nil {
		return nil
	}
	return append(slices.Replace(slices.Clone(cut), c.box, c.box+1, rest), own)
}
