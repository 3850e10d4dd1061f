package ir

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"unsafe"
)

// Executable returns the path of the running program. On Linux it stays right after
// the file is replaced.
func Executable() (string, error) {
	if runtime.GOOS == "linux" {
		const self = "/proc/self/exe"
		if _, err := os.Stat(self); err == nil {
			return self, nil
		}
	}
	return os.Executable()
}

// Build identifies the running program, and changes whenever it is rebuilt. Encoded
// facts mean nothing to another build.
func Build() string { return build() }

// Code is like Build, but the same for each copy of the program.
func Code() string { return code() }

var build, code = identity(true), identity(false)

func identity(dated bool) func() string {
	return sync.OnceValue(func() string {
		id, err := identify(dated)
		if err != nil {
			return "unknown-" + rand.Text()
		}
		return id
	})
}

// identify hashes the head of the executable, where the linker puts the build id,
// with its size and perhaps its time, in case it has none.
func identify(dated bool) (string, error) {
	path, err := Executable()
	if err != nil {
		return "", err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(f, 16<<10))
	if head = fmt.Append(head, info.Size()); dated {
		head = fmt.Append(head, " ", info.ModTime().UnixNano())
	}
	sum := sha256.Sum256(head)
	return hex.EncodeToString(sum[:12]), err
}

// Append appends the facts to buf, as the memory of their tables. Only the same
// Build can decode them.
func (f *File) Append(buf []byte) []byte {
	c := codec{buf: buf, start: len(buf)}
	c.file(f)
	return c.buf
}

// Decode returns the facts that Append wrote. They keep data, which must not change.
// It checks lengths but not indexes: guard stored facts with a checksum.
func Decode(data []byte) (*File, error) {
	if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%word != 0 {
		data = append(make([]byte, 0, len(data)+2*word), data...)
	}
	c, f := codec{buf: data, decoding: true}, new(File)
	if c.file(f); c.short || len(c.buf) > 0 {
		return nil, errors.New("encoded facts have the wrong length")
	}
	return f, nil
}

// word is the size of a table's length, and the alignment of its rows.
const word = 8

// codec runs in either direction, so that the tables are listed once.
type codec struct {
	buf             []byte
	start           int
	decoding, short bool
}

func (c *codec) file(f *File) {
	header, text := []Header{f.Header}, unsafe.Slice(unsafe.StringData(f.Text), len(f.Text))
	table(c, &header)
	table(c, &text)
	table(c, &f.Offsets)
	table(c, &f.Lines)
	table(c, &f.Exprs)
	table(c, &f.Positions)
	table(c, &f.Stmts)
	table(c, &f.Lists)
	table(c, &f.Scopes)
	table(c, &f.Decls)
	table(c, &f.Params)
	table(c, &f.Binds)
	table(c, &f.Stores)
	table(c, &f.Returns)
	table(c, &f.Imports)
	table(c, &f.Wildcards)
	table(c, &f.Sites)
	table(c, &f.Branches)
	table(c, &f.Marks)
	table(c, &f.Hints)
	table(c, &f.Diagnostics)
	if c.short = c.short || len(header) != 1; c.decoding && !c.short {
		f.Header, f.Text = header[0], unsafe.String(unsafe.SliceData(text), len(text))
	}
}

// table writes or reads rows, whose type must hold no pointer.
func table[T any](c *codec, rows *[]T) {
	size := int(unsafe.Sizeof(*new(T)))
	if !c.decoding {
		c.buf = binary.NativeEndian.AppendUint64(c.buf, uint64(len(*rows)))
		c.buf = append(c.buf, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*rows))), len(*rows)*size)...)
		c.buf = append(c.buf, make([]byte, -(len(c.buf)-c.start)&(word-1))...)
		return
	}
	if c.short = c.short || len(c.buf) < word; c.short {
		return
	}
	count, rest := binary.NativeEndian.Uint64(c.buf), c.buf[word:]
	if c.short = count > uint64(len(rest)&^(word-1)/size); c.short {
		return
	}
	if *rows = nil; count > 0 {
		*rows = unsafe.Slice((*T)(unsafe.Pointer(&rest[0])), count)
	}
	c.buf = rest[(int(count)*size+word-1)&^(word-1):]
}
