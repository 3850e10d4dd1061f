package index

import "slices"

// Journal lists reads in the order that they were made, repeats too. A result that serves
// several passes keeps its stretch of one, and each of those passes replays that.
type Journal struct {
	dependencies []dependency
	questions    []question
}

// Mark is a place in a Journal. The zero Mark is its start.
type Mark struct{ dependencies, questions int32 }

// Mark returns the end of j.
func (j *Journal) Mark() Mark { return Mark{int32(len(j.dependencies)), int32(len(j.questions))} }

// Rewind drops what follows a mark.
func (j *Journal) Rewind(to Mark) {
	j.dependencies, j.questions = j.dependencies[:to.dependencies], j.questions[:to.questions]
}

// Append adds what follows a mark in another journal, less most repeats.
func (j *Journal) Append(other *Journal, since Mark) {
	start := len(j.dependencies)
	for _, d := range other.dependencies[since.dependencies:] {
		if !slices.Contains(j.dependencies[max(start, len(j.dependencies)-8):], d) {
			j.dependencies = append(j.dependencies, d)
		}
	}
	j.questions = append(j.questions, other.questions[since.questions:]...)
}

// Replay counts a stretch of a journal among the reads of this pass.
func (v *View) Replay(j *Journal, from, to Mark) {
	for _, d := range j.dependencies[from.dependencies:to.dependencies] {
		v.record(d)
	}
	if from.questions < to.questions {
		v.reads.questions = append(v.reads.questions, j.questions[from.questions:to.questions]...)
	}
}

// Outlook returns a hash of all that a View's answers depend on in its own file.
func (v *View) Outlook() uint64 {
	return Mix(Mix(HashOf(v.File.Language.Key), v.File.Excluded[0]), v.File.Excluded[1])
}
