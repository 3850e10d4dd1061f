package main

import (
	"bytes"
	byteorder "encoding/binary"
	"encoding/xml"
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio"
	"github.com/trailmark-mcp/trailmark/graph/diagram/markdown"
	"github.com/trailmark-mcp/trailmark/graph/diagram/repair"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// maxDiagramFile is more than any diagram that is written.
const maxDiagramFile = 64 << 20

func saveDiagram(name string, content []byte) error {
	old, err := replaceable(name)
	if err != nil {
		return err
	}
	if len(old) > 0 {
		err = overwrite(name, old, content)
	} else {
		err = os.WriteFile(name, content, 0o644)
	}
	if err != nil {
		return fmt.Errorf("the diagram cannot be saved as %s: %s", name, walk.Cause(err))
	}
	return nil
}

// replaceable returns what a file holds, or an error if that is more than a diagram.
// Nothing is lost by writing to a new file, a pipe or a device.
func replaceable(name string) (content []byte, err error) {
	if content, err = existing(name); err != nil || holdsOnlyADiagram(name, content) {
		return content, err
	}
	return nil, fmt.Errorf("%s holds something other than one diagram, so it is not replaced; pass another name to -o, or delete it first", name)
}

func holdsOnlyADiagram(name string, content []byte) bool {
	if bytes.HasPrefix(content, []byte(pngMagic)) {
		return bytes.HasPrefix(content[min(len(content), pngHeader):], pngSignature())
	}
	file, err := decodeText(name, content)
	if err != nil {
		return false
	}
	if code, alone := markdown.Parse(file.text, markdown.CommonMark).Alone(); alone {
		return repair.IsDiagram(code)
	}
	switch text := strings.TrimSpace(file.text); {
	case text == "":
		return true
	case text[0] == '<':
		r := drawio.Validate(text)
		return r.OK && r.Stats.PageCount == 1 || isMermaidSVG(text)
	case dotStart.MatchString(text):
		return isOneDOTGraph(text)
	}
	return repair.IsDiagram(file.text)
}

const (
	pngMagic  = "\x89PNG\r\n\x1a\n"
	pngHeader = len(pngMagic) + 25 // with the IHDR chunk, which must come first
)

// pngSignature is a text chunk. Pixels do not tell a diagram from a photograph.
func pngSignature() []byte {
	const kind, text = "tEXt", "Software\x00trailmark"
	chunk := append(byteorder.BigEndian.AppendUint32(nil, uint32(len(text))), kind+text...)
	return byteorder.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// signed marks a PNG as a diagram. Any other picture is returned as it is.
func signed(picture []byte) []byte {
	if len(picture) < pngHeader || !bytes.HasPrefix(picture, []byte(pngMagic)) {
		return picture
	}
	return slices.Concat(picture[:pngHeader], pngSignature(), picture[pngHeader:])
}

func isMermaidSVG(text string) bool {
	var root struct {
		XMLName xml.Name `xml:"svg"`
		Type    string   `xml:"aria-roledescription,attr"` // where Mermaid names the diagram's type
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	return decoder.Decode(&root) == nil && root.Type != "" && decoder.InputOffset() == int64(len(text))
}

var (
	dotStart = regexp.MustCompile(`\A(?i:strict\s+)?(?i:(?:di)?graph)\s*(?:\w+|"[^"]*")?\s*\{`)
	dotToken = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|/\*.*?\*/|//[^\n]*|[{}]`)
)

// isOneDOTGraph reports whether the first brace is closed by the last character.
func isOneDOTGraph(text string) bool {
	depth := 0
	for _, at := range dotToken.FindAllStringIndex(text, -1) {
		switch text[at[0]] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at[1] == len(text)
			}
		}
	}
	return false
}
