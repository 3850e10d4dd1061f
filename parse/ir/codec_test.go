package ir

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

// Every field is filled by reflection, so a table that the codec forgets fails here.
func TestCodecRoundTrip(t *testing.T) {
	for seed := range int64(20) {
		value, _ := quick.Value(reflect.TypeFor[File](), rand.New(rand.NewSource(seed)))
		for _, field := range value.Fields() {
			if field.Kind() == reflect.Slice && field.Len() == 0 {
				field.SetZero()
			}
		}
		want := value.Addr().Interface().(*File)
		skew := int(seed % word)
		data := want.Append(make([]byte, skew))[skew:]
		if got, err := Decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: the facts changed on the way (%v)", seed, err)
		}
		for size := 0; size < len(data); size += 37 {
			if _, err := Decode(data[:size]); err == nil {
				t.Fatalf("seed %d: %d of %d bytes were accepted", seed, size, len(data))
			}
		}
	}
}

func TestTablesHoldNoPointers(t *testing.T) {
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		switch kind := typ.Kind(); {
		case kind == reflect.Struct:
			for field := range typ.Fields() {
				check(field.Type)
			}
		case kind == reflect.Array:
			check(typ.Elem())
		case kind > reflect.Float64:
			t.Errorf("a table holds a %s, which cannot be copied as bytes", typ)
		}
	}
	check(reflect.TypeFor[Header]())
	for field := range reflect.TypeFor[File]().Fields() {
		if field.Type.Kind() == reflect.Slice {
			check(field.Type.Elem())
		}
	}
}
