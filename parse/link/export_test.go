package link

// Reran returns the paths of the files whose last pass is not the one that they had in an earlier State.
func (s *State) Reran(earlier *State) (paths []string) {
	for i, t := range s.timelines {
		if at := s.changes.Was[i]; at < 0 || earlier.timelines[at].last() != t.last() {
			paths = append(paths, s.index.Files[i].Path)
		}
	}
	return paths
}
