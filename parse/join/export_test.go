package join

// Work is what a Joiner has done.
type Work struct{ Surveyed, Linked, Numbered, Translated, Copied int64 }

// Work returns what j has done since it was last asked.
func (j *Joiner) Work() Work {
	w := &j.work
	return Work{w.surveyed.Swap(0), w.linked.Swap(0), w.numbered.Swap(0), w.translated.Swap(0), w.copied.Swap(0)}
}
