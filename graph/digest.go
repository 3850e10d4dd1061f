package graph

import "strconv"

// Digest is a hash that JSON spells in hexadecimal, since its numbers hold only 53 bits.
type Digest uint64

// MarshalText returns the digest in hexadecimal.
func (d Digest) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(d), 16), nil }

// UnmarshalText reads a digest in hexadecimal.
func (d *Digest) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*d = Digest(n)
	return err
}
