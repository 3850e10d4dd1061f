package tools_test

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestEveryAnswerFromADownloadAdmitsWhatItLacks(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Config.CacheDir = d.Dir
	download := "github/host/acme/shop/" + strings.Repeat("a", 40)
	d.Sh("mkdir -p " + download + "/.trailmark; cd " + download + `; def app.go a 1; def app.go b 'a()'
		echo '{"listed":true,"missing":[{"file_path":"tests/a_test.go","reason":"export-ignore"}]}' >.trailmark/download.json`)
	r := d.Open(download)
	r.Says("callers_of name=a", "app:b", "export-ignore (tests/a_test.go)")
	r.Says("search_nodes query=TestA", "export-ignore (tests/a_test.go)")
}
