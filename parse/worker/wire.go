package worker

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Requests and answers are messages, and a message is a field that holds fields. A field is
// its size, its bytes, and padding to a whole word, so that facts can be read in place. A
// request has three fields for each file: the language, the path and the source. An answer
// has one, the facts.
const (
	word           = 8
	maxMessageSize = 1 << 30
)

var errGarbled = errors.New("a message has the wrong length")

// appendField appends the field whose bytes fill appends.
func appendField(buf []byte, fill func([]byte) []byte) []byte {
	start := len(buf)
	buf = fill(append(buf, make([]byte, word)...))
	size := len(buf) - start - word
	binary.NativeEndian.PutUint64(buf[start:], uint64(size))
	return append(buf, make([]byte, -size&(word-1))...)
}

func appendText[T string | []byte](buf []byte, text T) []byte {
	return appendField(buf, func(buf []byte) []byte { return append(buf, text...) })
}

// readMessage returns the fields of the next message, which share one new array.
func readMessage(in io.Reader) (fields [][]byte, err error) {
	var size uint64
	if err := binary.Read(in, binary.NativeEndian, &size); err != nil {
		return nil, err
	}
	if size > maxMessageSize || size%word != 0 {
		return nil, errGarbled
	}
	rest := make([]byte, size)
	if _, err := io.ReadFull(in, rest); err != nil {
		return nil, err
	}
	for len(rest) > 0 {
		size, rest = binary.NativeEndian.Uint64(rest), rest[word:]
		if size > uint64(len(rest)) {
			return nil, errGarbled
		}
		fields, rest = append(fields, rest[:size:size]), rest[(size+word-1)&^(word-1):]
	}
	return fields, nil
}

// Batch is files that go to a worker together: to wake it for each would cost as much as
// to parse a small one. The zero Batch is empty.
type Batch struct {
	files   []entry
	message []byte
}

type entry struct {
	language   *ir.Language
	path       string
	start, end int // of its fields in the message
}

// Add copies a file into the batch. It returns the copy of src, which lasts until the emptied batch is added to.
func (b *Batch) Add(language *ir.Language, path string, src []byte) []byte {
	if len(b.files) == 0 {
		b.message = append(b.message[:0], make([]byte, word)...)
	}
	start := len(b.message)
	head := appendText(appendText(b.message, make([]byte, word)), path)
	b.message = appendText(head, src)
	b.files = append(b.files, entry{language, path, start, len(b.message)})
	return b.message[len(head)+word:][:len(src)]
}

// Size returns about how many bytes the batch holds.
func (b *Batch) Size() int {
	if len(b.files) == 0 {
		return 0
	}
	return len(b.message)
}

// only returns a batch of one of the files.
func (b *Batch) only(e entry) *Batch {
	message := append(make([]byte, word), b.message[e.start:e.end]...)
	e.start, e.end = word, len(message)
	return &Batch{[]entry{e}, message}
}

// request completes the message. It names a language by its position in the list that both sides have.
func (b *Batch) request(languages []*ir.Language) []byte {
	binary.NativeEndian.PutUint64(b.message, uint64(len(b.message)-word))
	for _, e := range b.files {
		binary.NativeEndian.PutUint64(b.message[e.start+word:], uint64(slices.Index(languages, e.language)))
	}
	return b.message
}

// appendAnswer lowers the files of a request.
func appendAnswer(buf []byte, request [][]byte, languages []*ir.Language) []byte {
	return appendField(buf, func(buf []byte) []byte {
		for file := range slices.Chunk(request, 3) {
			language := languages[binary.NativeEndian.Uint64(file[0])]
			buf = appendField(buf, language.Lower(string(file[1]), file[2]).Append)
		}
		return buf
	})
}

// readAnswer returns the facts of count files.
func readAnswer(in io.Reader, count int) ([]Outcome, error) {
	fields, err := readMessage(in)
	if err != nil {
		return nil, err
	} else if len(fields) != count {
		return nil, errGarbled
	}
	outcomes := make([]Outcome, count)
	for i, field := range fields {
		if outcomes[i].Facts, err = ir.Decode(field); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}
