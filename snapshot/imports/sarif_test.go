package imports

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestWhatAResultMeans(t *testing.T) {
	const log = `{"runs":[{"tool":{"driver":{"name":"T","rules":[{"id":"R","defaultConfiguration":{"level":"error"}},{"id":"S"}]}},
		"invocations":[{"ruleConfigurationOverrides":[{"descriptor":{"index":1},"configuration":{"level":"note"}}]}],
		"results":[{"ruleId":"R",%s,"locations":[{"physicalLocation":{"artifactLocation":{"uri":"a.py"}}}]}]}]}`
	for fields, want := range map[string]string{
		`"kind":"fail"`:                             "finding [ERROR] open",
		`"ruleId":"S"`:                              "finding [NOTE] open",
		`"kind":"review"`:                           "finding [NONE] open",
		`"kind":"open"`:                             "finding [NONE] open",
		`"kind":"informational"`:                    "audit_note [NONE] open",
		`"kind":"pass"`:                             "ignored",
		`"kind":"notApplicable"`:                    "ignored",
		`"baselineState":"absent"`:                  "ignored",
		`"baselineState":"unchanged"`:               "finding [ERROR] open",
		`"suppressions":[]`:                         "finding [ERROR] open",
		`"suppressions":[{"status":"accepted"}]`:    "finding [ERROR] resolved",
		`"suppressions":[{"status":"underReview"}]`: "finding [ERROR] open",
		`"suppressions":[{},{"status":"rejected"}]`: "finding [ERROR] open",
	} {
		f, err := SARIF(fmt.Appendf(nil, log, fields), target())
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Repeat("ignored", f.Ignored)
		for _, n := range f.Notes {
			got += fmt.Sprintf("%s %s %s", n.Kind, strings.Fields(n.Description)[0], map[bool]string{false: "open", true: "resolved"}[n.Resolved])
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", fields, got, want)
		}
	}
}

func TestOffsets(t *testing.T) {
	// Each line has 3 code points, 4 UTF-16 units and 6 bytes. The method f is on lines 4-6, and g on 8-12.
	text := strings.Repeat("😀\r\n", 14)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	const class, f, g = "src.a:C", "src.a:C.f", "src.a:C.g"
	for _, c := range []struct{ content, columnKind, region, want string }{
		{text, "", `"charOffset":11`, class},
		{text, "", `"charOffset":12`, f},
		{"\ufeff" + text, "utf16CodeUnits", `"charOffset":12`, f},
		{wide, "unicodeCodePoints", `"charOffset":9`, f},
		{text, "unicodeCodePoints", `"charOffset":9,"charLength":12`, f},
		{text, "unicodeCodePoints", `"charOffset":9,"charLength":13`, f + " " + g},
		{text, "", `"charOffset":-1,"byteOffset":18`, f},
		{"\ufeff" + text, "", `"byteOffset":20`, class},
		{"\ufeff" + text, "", `"byteOffset":21`, f},
		{wide, "", `"byteOffset":25`, class},
		{wide, "", `"byteOffset":26`, f},
		{strings.Repeat("\xe9\r", 14), "", `"charOffset":6`, f},
		{text, "", `"startLine":9,"charOffset":0`, g},
		{text, "", `"startLine":5,"endLine":8,"endColumn":1`, f},
		{text, "", `"byteOffset":85`, "the offset is past the end of the file, so the report may be of other code"},
	} {
		to := target()
		to.Content = func(string) []byte { return []byte(c.content) }
		log := fmt.Appendf(nil, `{"runs":[{"columnKind":%q,"results":[{"locations":[{"physicalLocation":{"artifactLocation":{"uri":"src/a.py"},"region":{%s}}}]}]}]}`, c.columnKind, c.region)
		if got := outcome(SARIF(log, to)); got != c.want {
			t.Errorf("%.9q %s %s: got %q, want %q", c.content, c.columnKind, c.region, got, c.want)
		}
	}
}

func TestAnotherFolderIsNotOursByItsTail(t *testing.T) {
	const library, nested = "it is a library's file", "it lies in another folder"
	for location, want := range map[string]string{
		`"uri":"file:///usr/src/app/a.py"`:                   "a",
		`"uri":"file:///go/src/shop/a.py"`:                   "a",
		`"uri":"/ci/.venv/lib/site-packages/flask/a.py"`:     library,
		`"uri":"/usr/lib/python3.12/a.py"`:                   library,
		`"uri":"C:\\Python312\\Lib\\Site-Packages\\x\\a.py"`: library,
		`"uri":"/root/go/pkg/mod/example.com/x@v1/src/a.py"`: library,
		`"uri":"/root/.cargo/registry/src/x/y/views/c.py"`:   library,
		`"uri":"/ci/shop/fetched/flask/a.py"`:                nested,
		`"uri":"flask/a.py","uriBaseId":"ROOT"`:              nested,
		`"uri":"repo/a.py","uriBaseId":"ROOT"`:               "a",
		`"uri":"a.py","uriBaseId":"ROOT"`:                    "a",
	} {
		const result = `{"locations":[{"physicalLocation":{"artifactLocation":{%s}}}]}`
		log := fmt.Appendf(nil, `{"runs":[{"originalUriBaseIds":{"ROOT":{"uri":"file:///work/"}},"results":[`+result+","+result+`]}]}`, `"uri":"/ci/shop/src/a.py"`, location)
		if got := strings.TrimPrefix(outcome(SARIF(log, target())), "src.a "); got != want && (len(want) == 1 || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: got %q, want %q", location, got, want)
		}
	}
}
