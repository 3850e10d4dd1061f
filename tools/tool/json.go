package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Encode marshals one of our own types, for which failure is a fault in the program.
func Encode[T any](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

// Field returns an object with one member.
func Field[T any](key string, value T) json.RawMessage { return Encode(map[string]T{key: value}) }

// Merge joins objects that have no key in common, and keeps the order of their members.
func Merge(objects ...json.RawMessage) json.RawMessage {
	var members [][]byte
	for _, object := range objects {
		if len(object) > len("{}") {
			members = append(members, object[1:len(object)-1])
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
}
