package engine

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// The limits of Mermaid 11, which GitHub and Kroki run.
const (
	MaxCharacters = 50_000 // UTF-16 units
	MaxEdges      = 500
)

// Verdict is what Mermaid makes of a text.
type Verdict struct {
	Valid       bool      `json:"valid"`
	DiagramType string    `json:"diagramType"` // such as flowchart-v2; empty if none was detected
	Errors      []Problem `json:"errors"`      // never nil
	Warnings    []string  `json:"warnings,omitempty"`
	Mend        *Mend     `json:"-"` // nil unless the text parses, and some of its errors have a known cure
}

// Mend is a text edited so that more of it is drawn. It may still be invalid.
type Mend struct {
	Code    string   `json:"code"` // with \n for line ends
	Changes []string `json:"changes"`
}

// Problem is one reason why a text is invalid. Lines and columns count from 1, columns in UTF-16 units.
type Problem struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	return fmt.Sprintf("line %d, column %d: %s", p.Line, p.Column, p.Message)
}

// InvalidError is the error for a text that cannot be drawn because it is invalid.
type InvalidError struct{ Problems []Problem }

func (e *InvalidError) Error() string {
	text := "Invalid Mermaid at " + e.Problems[0].String()
	if more := len(e.Problems) - 1; more > 0 {
		text += fmt.Sprintf(" (and %d more)", more)
	}
	return text
}

// Err returns an *InvalidError, or nil if the text is valid.
func (v Verdict) Err() error {
	if v.Valid {
		return nil
	}
	return &InvalidError{v.Errors}
}

// CheckSize refuses text that is empty or too long, which needs no engine. The error is an *InvalidError.
func CheckSize(code string) error {
	if problems := checkSize(code); problems != nil {
		return &InvalidError{problems}
	}
	return nil
}

func checkSize(code string) []Problem {
	if strings.TrimSpace(code) == "" {
		return []Problem{{1, 1, "Mermaid code is empty"}}
	}
	line, column, total := 1, 1, 0
	for _, r := range code {
		if total += utf16.RuneLen(r); total > MaxCharacters {
			return []Problem{{line, column, fmt.Sprintf("The text passes Mermaid's limit of %d characters here; split the diagram.", MaxCharacters)}}
		}
		if column += utf16.RuneLen(r); r == '\n' {
			line, column = line+1, 1
		}
	}
	return nil
}
