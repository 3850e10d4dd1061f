package imports

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// scalar is a JSON string, or a number in decimal.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(s)) == nil {
		return nil
	}
	if err := json.Unmarshal(text, (*json.Number)(s)); err != nil {
		return fmt.Errorf("%.60s stands where a string or a number belongs", text)
	}
	return nil
}

// hex returns an address in hexadecimal, or nothing if s is not one.
func (s scalar) hex() string {
	digits, prefixed := strings.CutPrefix(strings.ToLower(string(s)), "0x")
	address, err := strconv.ParseUint(digits, 10, 64)
	if prefixed || err != nil {
		address, err = strconv.ParseUint(digits, 16, 64)
	}
	if err != nil {
		return ""
	}
	return strconv.FormatUint(address, 16)
}

// handle holds the ways to name a function of a binary.
type handle struct{ Symbol, Name, ID, RVA, Address scalar }

func (h handle) name() string    { return string(cmp.Or(h.Symbol, h.Name)) }
func (h handle) address() string { return cmp.Or(h.RVA, h.Address).hex() }

// callEnd is a handle, or a scalar that may be any part of one.
type callEnd struct{ handle }

func (e *callEnd) UnmarshalJSON(text []byte) error {
	if text[0] == '{' {
		return json.Unmarshal(text, &e.handle)
	}
	var s scalar
	err := s.UnmarshalJSON(text)
	if e.ID = s; text[0] == '"' {
		e.Name = s
	}
	// A bare word such as "add" is a name, though it would do as hexadecimal.
	if s != "" && '0' <= s[0] && s[0] <= '9' {
		e.Address = s
	}
	return err
}

type binaryFile struct {
	Artifact  struct{ Key, Name, Architecture, Arch, Hash, SHA256, Path string }
	Functions []struct {
		handle
		Size    scalar
		Section string
		Source  struct {
			NodeID                   string `json:"node_id"`
			Symbol, Name, File, Path string
			Line                     uint32
		}
	}
	Calls []struct {
		Source, Target callEnd
		Confidence     string
	}
}

// Binary reads the call graph of a compiled program. The name of its file gives the default key.
func Binary(content []byte, fileName string, t Target) (*graph.Artifact, error) {
	file, err := decode[binaryFile](content)
	if err != nil {
		return nil, err
	}
	if file.Functions == nil {
		return nil, errors.New(`it has no "functions", so it is not a binary graph`)
	}
	about, base := file.Artifact, path.Base(slashed(fileName))
	a := &graph.Artifact{
		Key:          strings.ReplaceAll(cmp.Or(about.Key, about.Name, strings.TrimSuffix(base, path.Ext(base))), ":", "_"),
		Architecture: cmp.Or(about.Architecture, about.Arch), Hash: cmp.Or(about.Hash, about.SHA256), Path: about.Path,
	}
	files := newFileIndex(t)
	byName, byID, byAddress := map[string]string{}, map[string]string{}, map[string]string{}
	for i, f := range file.Functions {
		name, id, address := cmp.Or(f.name(), unnamed(f.address()), string(f.ID)), string(f.ID), f.address()
		switch {
		case name == "":
			return nil, fmt.Errorf("functions[%d] has no symbol, name, address or id", i)
		case byName[name] != "":
			return nil, fmt.Errorf("functions[%d]: %.100q is a duplicate name, so two nodes would have one id", i, name)
		case byID[id] != "" && id != "":
			return nil, fmt.Errorf("functions[%d]: %.100q is a duplicate id", i, id)
		}
		byName[name], byID[id], byAddress[address] = name, name, cmp.Or(byAddress[address], name)
		function := graph.BinaryFunction{
			Name: name, Size: string(f.Size), Section: f.Section,
			SourceID: f.Source.NodeID, SourceSymbol: cmp.Or(f.Source.Symbol, f.Source.Name), SourceLine: f.Source.Line,
		}
		if function.SourceFile, _ = files.match(cmp.Or(f.Source.File, f.Source.Path)); address != "" {
			function.Address = "0x" + address
		}
		a.Functions = append(a.Functions, function)
	}
	delete(byID, "")
	delete(byAddress, "")
	known := func(e callEnd) string { return cmp.Or(byID[string(e.ID)], byName[e.name()], byAddress[e.address()]) }
	for _, c := range file.Calls {
		to := c.Target
		call := graph.BinaryCall{Caller: known(c.Source), Callee: cmp.Or(known(to), to.name(), unnamed(to.address()), string(to.ID))}
		if call.Confidence.UnmarshalText([]byte(strings.ToLower(cmp.Or(c.Confidence, "certain")))) != nil {
			call.Confidence = graph.Uncertain
		}
		if call.Caller != "" && call.Callee != "" {
			a.Calls = append(a.Calls, call)
		}
	}
	return a, nil
}

// unnamed returns the name of a function that has only an address.
func unnamed(address string) string {
	if address == "" {
		return ""
	}
	return "sub_" + address
}
