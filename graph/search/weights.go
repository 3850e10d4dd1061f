package search

// A row's score adds up kinds of evidence. Each is the worth of the query's terms that some part
// of the code has, so it is about one if that has them all. ai-docs/search.md says how these were fitted.
const (
	// Of a file, from the index:
	fileHas     = 0.6  // the terms that it has at all
	fileRepeats = 0.45 // their BM25
	pathHas     = 0.85 // by their worth among paths
	folderHas   = 0.55
	// Of a file, from its text:
	passageHas = 0.85 // the most that lie within one passage
	filePairs  = 0.5  // terms that are side by side, as in the query
	// Of a declaration:
	ownRepeats = 0.25
	ownPairs   = 0.25
	idHas      = 0.33 // its name, and those of the types around it
	isMeant    = 0.5  // the query has its very name
	// outsideShare scales that of a module, which is mostly imports.
	outsideShare = 0.6
)

// What a term is worth, beside a word of the query.
const (
	taskWeight         = 0.25
	joinedWeight       = 0.5 // webhook, for "web hook"
	abbreviationWeight = 0.3 // config, for "configuration"
)

const (
	// topicality favours a term that files repeat, over an equally rare one that they use in passing.
	topicality = 0.3
	// sizeBias is the power of its length by which a file's score grows, up to largeFile times the usual length.
	sizeBias, largeFile = 0.03, 8

	passageWords = 60
	pairWords    = 2  // the greatest distance within a pair
	usualLines   = 20 // of a declaration

	// nextRowShare scales each further row of a file, so that other files get their turn.
	nextRowShare = 0.9
	// A row is dropped below these shares of the best in its file, and of the best of all.
	leastOfFile, leastOfAll = 0.35, 0.35
)

var genreWeights = [...]float64{program: 1, supporting: 0.75, prose: 0.5, data: 0.4}

// bm25 is the parameters k1 and b of that formula.
type bm25 struct{ k1, b float64 }

var ofFiles, ofDeclarations = bm25{2, 0.75}, bm25{1.2, 0.5}

// saturated returns what a count is worth in a text of some length, which is one if it is the usual.
func (p bm25) saturated(times int, length float64) float64 {
	return float64(times) * (p.k1 + 1) / (float64(times) + p.k1*(1-p.b+p.b*length))
}
