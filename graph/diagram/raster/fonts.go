package raster

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansbolditalic"
	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	shapingfont "github.com/go-text/typesetting/font"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

var ownFonts = [...][]byte{liberationsansregular.TTF, liberationsansbold.TTF, liberationsansitalic.TTF, liberationsansbolditalic.TTF}

type glyph struct {
	char    rune
	font    *sfnt.Font
	index   sfnt.GlyphIndex
	outline sfnt.Segments // at glyphSize
	advance float64       // as a share of the font size
}

type glyphKey struct {
	char rune
	face int
}

// fonts finds the glyphs of one picture. Its zero value is ready for use.
type fonts struct {
	buffer  sfnt.Buffer
	faces   [4]*sfnt.Font // regular, bold, italic, both
	known   map[glyphKey]glyph
	missing []rune
	shapers map[*sfnt.Font]*shapingfont.Face

	// The system's fonts are opened one by one, for a character that those before lack.
	listed   bool
	unopened []string
	system   []*sfnt.Font
	files    []*os.File
}

func (f *fonts) glyph(char rune, bold, italic bool) glyph {
	key := glyphKey{char: char}
	if bold {
		key.face++
	}
	if italic {
		key.face += 2
	}
	g, ok := f.known[key]
	if !ok {
		if f.known == nil {
			f.known = map[glyphKey]glyph{}
		}
		g = f.find(char, f.face(key.face))
		f.known[key] = g
	}
	return g
}

func (f *fonts) face(i int) *sfnt.Font {
	if f.faces[i] == nil {
		var err error
		if f.faces[i], err = sfnt.Parse(ownFonts[i]); err != nil {
			panic(err)
		}
	}
	return f.faces[i]
}

func (f *fonts) find(char rune, own *sfnt.Font) glyph {
	if unicode.In(char, unicode.Cf, unicode.Variation_Selector) {
		return glyph{char: char}
	}
	if g, ok := f.load(own, char); ok {
		return g
	}
	for i := 0; i < len(f.system) || f.openNext(); i++ {
		if g, ok := f.load(f.system[i], char); ok {
			return g
		}
	}
	if !slices.Contains(f.missing, char) {
		f.missing = append(f.missing, char)
	}
	box, _ := f.load(own, '□')
	return box
}

func (f *fonts) load(from *sfnt.Font, char rune) (glyph, bool) {
	index, err := from.GlyphIndex(&f.buffer, char)
	if err != nil || index == 0 {
		return glyph{}, false
	}
	advance, err := from.GlyphAdvance(&f.buffer, index, fixed.I(glyphSize), font.HintingNone)
	if err != nil {
		return glyph{}, false
	}
	outline, err := from.LoadGlyph(&f.buffer, index, fixed.I(glyphSize), nil)
	// Colour fonts have pictures, and an empty outline or none.
	return glyph{char, from, index, slices.Clone(outline), ems(advance)}, err == nil && (len(outline) > 0 || unicode.IsSpace(char))
}

func (f *fonts) kern(left, right glyph) float64 {
	if left.font == nil || left.font != right.font {
		return 0
	}
	gap, _ := left.font.Kern(&f.buffer, left.index, right.index, fixed.I(glyphSize), font.HintingNone) // zero if there is none
	return ems(gap)
}

// openNext adds the next usable font of the system, and reports whether there was one.
func (f *fonts) openNext() bool {
	if !f.listed {
		f.listed, f.unopened = true, systemFonts()
	}
	for len(f.unopened) > 0 {
		file, err := os.Open(f.unopened[0])
		if f.unopened = f.unopened[1:]; err != nil {
			continue
		}
		if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
			if first, err := collection.Font(0); err == nil {
				f.system, f.files = append(f.system, first), append(f.files, file)
				return true
			}
		}
		_ = file.Close()
	}
	return false
}

func (f *fonts) close() {
	for _, file := range f.files {
		_ = file.Close()
	}
}

// maxSystemFonts bounds the files that one picture holds open.
const maxSystemFonts = 200

// systemFonts lists font files, with plain ones of wide coverage first.
func systemFonts() []string {
	var paths []string
	for _, dir := range fontFolders() {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // a missing folder has no fonts
			if slices.Contains([]string{".ttf", ".otf", ".ttc"}, strings.ToLower(filepath.Ext(path))) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	slices.SortStableFunc(paths, func(a, b string) int { return fontRank(a) - fontRank(b) })
	return paths[:min(len(paths), maxSystemFonts)]
}

func fontRank(path string) (rank int) {
	name := strings.ToLower(filepath.Base(path))
	hasAny := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	if !hasAny("cjk", "fallback", "unicode", "dejavusans", "wqy", "sourcehan", "hiragino", "pingfang", "gothic", "msyh", "malgun", "segui", "symbol") {
		rank++
	}
	if hasAny("bold", "italic", "oblique", "light", "thin", "black", "condensed", "serif", "mono", "lastresort") {
		rank += 2
	}
	return rank
}

func fontFolders() []string {
	folders, personal := []string{"/usr/share/fonts", "/usr/local/share/fonts"}, []string{".local/share/fonts", ".fonts"}
	switch runtime.GOOS {
	case "windows":
		folders, personal = []string{filepath.Join(os.Getenv("SystemRoot"), "Fonts")}, []string{"AppData/Local/Microsoft/Windows/Fonts"}
	case "darwin":
		folders, personal = []string{"/System/Library/Fonts", "/Library/Fonts"}, []string{"Library/Fonts"}
	}
	if home, err := os.UserHomeDir(); err == nil {
		for _, folder := range personal {
			folders = append(folders, filepath.Join(home, folder))
		}
	}
	return folders
}
