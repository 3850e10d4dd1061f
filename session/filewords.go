package session

import (
	"crypto/sha256"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph/words"
)

// fileWords keeps the words of the few files that answers ask about again and again, by content, so across edits.
type fileWords struct {
	mu   sync.Mutex
	sets map[[sha256.Size]byte]words.Set
}

const maxFileWords = 1024

// WordsOf returns the words of one file of the graph. Unlike Repositories, it reads no other file.
func (j *Joined) WordsOf(path string) (words.Set, error) {
	member, own := j.memberOf(path)
	state, kept := j.states[member], &j.Members[member].workspace.fileWords
	hash := state.result.HashOf(own)
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if set, known := kept.sets[hash]; known {
		return set, nil
	}
	text, err := state.Text(own)
	if err != nil {
		return nil, err
	}
	if kept.sets == nil || len(kept.sets) == maxFileWords {
		kept.sets = map[[sha256.Size]byte]words.Set{}
	}
	kept.sets[hash] = new(words.Tally).Set(text)
	return kept.sets[hash], nil
}
