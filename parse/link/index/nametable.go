package index

import (
	"math/bits"
	"slices"
	"sort"
)

// nameTable gives the headers that may bind a name. Generated headers bind millions, so it
// keeps no names: a bucket holds the headers of all that hash to it, each with more bits of the hash.
type nameTable struct {
	starts  []int32
	checks  []uint16 // sorted within a bucket
	numbers []int32  // sorted among equal checks
}

func (t *nameTable) place(name string) (bucket uint64, check uint16) {
	hash := HashOf(name)
	bucket, _ = bits.Mul64(hash, uint64(len(t.starts)-2))
	return bucket, uint16(hash)
}

func newNameTable(headers []*File) *nameTable {
	count := 0
	for _, f := range headers {
		count += f.names.count
	}
	t := &nameTable{starts: make([]int32, count/4+3)}
	each := func(do func(n int32, bucket uint64, check uint16)) {
		for n, f := range headers {
			for name := range f.exported(true) {
				bucket, check := t.place(name)
				do(int32(n), bucket, check)
			}
		}
	}
	each(func(_ int32, bucket uint64, _ uint16) { t.starts[bucket+2]++ })
	for i := 2; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	rows := make([]uint64, t.starts[len(t.starts)-1])
	each(func(n int32, bucket uint64, check uint16) {
		rows[t.starts[bucket+1]] = uint64(check)<<32 | uint64(n)
		t.starts[bucket+1]++
	})
	for bucket := range len(t.starts) - 2 {
		slices.Sort(rows[t.starts[bucket]:t.starts[bucket+1]])
	}
	t.checks, t.numbers = make([]uint16, len(rows)), make([]int32, len(rows))
	for i, row := range rows {
		t.checks[i], t.numbers[i] = uint16(row>>32), int32(row)
	}
	return t
}

// of returns sorted numbers.
func (t *nameTable) of(name string) []int32 {
	bucket, check := t.place(name)
	start := t.starts[bucket]
	checks := t.checks[start:t.starts[bucket+1]]
	first, _ := slices.BinarySearch(checks, check)
	return t.numbers[start:][first:sort.Search(len(checks), func(i int) bool { return checks[i] > check })]
}
