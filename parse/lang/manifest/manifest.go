// Package manifest holds what layouts have in common: reading the formats of package
// managers and build tools, and reasoning about the folders that they name.
//
// Content is UTF-8 without a byte-order mark. No manifest is ever run.
package manifest

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Error is a fault at a line of a manifest.
type Error struct {
	Line  int // zero if the fault has no place
	Cause string
}

func (e *Error) Error() string { return e.Cause }

// Report gathers the faults of manifests. A layout that embeds it is an ir.ManifestReader.
type Report struct{ faults []ir.ManifestFault }

// maxCause bounds a cause, which may quote the manifest.
const maxCause = 200

// Accept reports whether err is nil, and otherwise records it as the fault of a file.
func (r *Report) Accept(file string, err error) bool {
	if err == nil {
		return true
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	fault := ir.ManifestFault{Path: file, Cause: strings.ToValidUTF8(cause[:min(len(cause), maxCause)], "")}
	if located, ok := errors.AsType[*Error](err); ok {
		fault.Line = located.Line
	}
	r.faults = append(r.faults, fault)
	return false
}

// Faults implements ir.ManifestReader.
func (r *Report) Faults() []ir.ManifestFault { return r.faults }

// linePrefix matches how the JSON and YAML libraries place an error, which they do in its text alone.
var linePrefix = regexp.MustCompile(`^\w+: (?:unmarshal errors:\s+)?(?:line (\d+)(?:, column \d+)?: )?`)

func placed(format string, err error) *Error {
	text, line := err.Error(), 0
	if match := linePrefix.FindStringSubmatch(text); match != nil {
		text = text[len(match[0]):]
		line, _ = strconv.Atoi(match[1])
	}
	return &Error{line, "not valid " + format + ": " + text}
}

// JSON reads JSON that may have comments and trailing commas. Fields of the wrong type are left empty.
func JSON(content []byte, into any) error {
	if json.Valid(content) {
		return ignoreMismatch(json.Unmarshal(content, into))
	}
	content = append(bytes.Clone(bytes.TrimRight(content, " \t\r\n")), '\n') // a last comment needs its line end
	standard, err := hujson.Standardize(content)
	if err != nil {
		fault := placed("JSON", err)
		fault.Line = min(fault.Line, bytes.Count(content, []byte("\n")))
		return fault
	}
	return ignoreMismatch(json.Unmarshal(standard, into))
}

func ignoreMismatch(err error) error {
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}

// TOML reads TOML.
func TOML(content []byte, into any) error {
	err := toml.Unmarshal(content, into)
	if err == nil {
		return nil
	}
	fault := &Error{Cause: "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = decoding.Position()
	}
	return fault
}

// YAML reads the first document of YAML.
func YAML(content []byte, into any) error {
	if err := yaml.Unmarshal(content, into); err != nil {
		return placed("YAML", err)
	}
	return nil
}

// XML visits the tokens of XML, as far as it is well formed.
func XML(content []byte, visit func(xml.Token)) error {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return &Error{syntax.Line, "not valid XML: " + syntax.Msg}
		} else if err != nil {
			return placed("XML", err)
		}
		visit(token)
	}
}
