// Package drawio validates, repairs and styles draw.io documents. It reads no file and
// uses no network.
//
// Whatever an operation does not change comes back byte for byte: unknown attributes,
// wrappers, comments, other pages. The one exception is that compressed pages come back
// plain. Input is untrusted: size, depth and inflation are bounded, and a DOCTYPE is refused.
//
// Validation covers structure, not looks: shape names and style keys are not checked.
// Styling sees a cell's style, not the colours and fonts inside an HTML label.
package drawio

import (
	"fmt"
	"slices"
)

// The limits of a document.
const (
	MaxCharacters = 2 << 20
	MaxInflated   = 64 << 20 // bytes, of all compressed pages together
	maxDepth      = 100
	maxNodes      = 1_000_000
)

// maxDiagnostics is how many faults are listed, so that an answer stays short.
const maxDiagnostics = 25

// Code names a kind of diagnostic.
type Code string

// The codes of validation, repair and styling.
const (
	InputTooLarge         Code = "INPUT_TOO_LARGE"
	EmptyXML              Code = "EMPTY_XML"
	XMLParseError         Code = "XML_PARSE_ERROR"
	UnsupportedDoctype    Code = "UNSUPPORTED_DOCTYPE"
	InvalidDocumentRoot   Code = "INVALID_DOCUMENT_ROOT"
	InvalidDiagrams       Code = "INVALID_DIAGRAMS"
	InvalidDiagramModel   Code = "INVALID_DIAGRAM_MODEL"
	InvalidGraphRoot      Code = "INVALID_GRAPH_ROOT"
	InvalidGraphCell      Code = "INVALID_GRAPH_CELL"
	MissingCellID         Code = "MISSING_CELL_ID"
	DuplicateCellID       Code = "DUPLICATE_CELL_ID"
	AmbiguousCellID       Code = "AMBIGUOUS_CELL_ID"
	MissingParent         Code = "MISSING_PARENT"
	CyclicParent          Code = "CYCLIC_PARENT"
	InvalidBaseCells      Code = "INVALID_BASE_CELLS"
	DanglingCellReference Code = "DANGLING_CELL_REFERENCE"
	InvalidCellType       Code = "INVALID_CELL_TYPE"
	InvalidCellGeometry   Code = "INVALID_CELL_GEOMETRY"
	InvalidGeometryValue  Code = "INVALID_GEOMETRY_VALUE"
	DiagnosticsOmitted    Code = "DIAGNOSTICS_OMITTED"

	XMLTailDiscarded Code = "XML_TAIL_DISCARDED"
	XMLRepaired      Code = "XML_REPAIRED"
	RepairFailed     Code = "REPAIR_FAILED"

	UnknownOptionValue Code = "UNKNOWN_OPTION_VALUE"
	UnknownPreset      Code = "UNKNOWN_PRESET"
	TransformFailed    Code = "TRANSFORM_FAILED"
)

// Severity says whether a diagnostic is a failure.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Diagnostic is one remark about a document or an option. Pages count from 0.
type Diagnostic struct {
	Code      Code     `json:"code"`
	Message   string   `json:"message"`
	Severity  Severity `json:"severity"`
	PageIndex *int     `json:"pageIndex,omitempty"`
	PageID    string   `json:"pageId,omitempty"`
	CellID    string   `json:"cellId,omitempty"`
	Attribute string   `json:"attribute,omitempty"`
	Option    string   `json:"option,omitempty"`
}

func (d Diagnostic) String() string { return string(d.Code) + ": " + d.Message }

// Result is the outcome of an operation. It is OK unless a diagnostic is an error.
type Result struct {
	OK          bool         `json:"ok"`
	Diagnostics []Diagnostic `json:"diagnostics"` // never nil
	XML         string       `json:"xml,omitempty"`
	Stats       *Stats       `json:"stats,omitempty"`
	Options     *Options     `json:"options,omitempty"`
}

// Stats describe a document, and what an operation did to it.
type Stats struct {
	PageCount int `json:"pageCount"`
	CellCount int `json:"cellCount"` // with each page's root cell and layers
	*RepairStats
	*StyleStats
}

// RepairStats say what Repair did.
type RepairStats struct {
	Repaired            bool `json:"repaired"`
	DiscardedCharacters int  `json:"discardedCharacters"`
}

// StyleStats say what Restyle did.
type StyleStats struct {
	Changed bool      `json:"changed"`
	Applied []Applied `json:"applied"`
}

// Applied is one step of Restyle.
type Applied struct {
	Operation string `json:"operation"` // theme, stylePack, preset, textTool or trick
	ID        string `json:"id"`
	Changed   bool   `json:"changed"`
	Modified  int    `json:"modified"` // cells
}

// Errorf returns a diagnostic that is an error.
func Errorf(code Code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Message: fmt.Sprintf(format, args...), Severity: Error}
}

// Report returns a result that holds only diagnostics.
func Report(diagnostics ...Diagnostic) Result {
	failed := slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
	return Result{OK: !failed, Diagnostics: append([]Diagnostic{}, diagnostics...)}
}
