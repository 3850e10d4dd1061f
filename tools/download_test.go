package tools_test

import (
	"strings"
	"testing"
)

func TestEveryAnswerFromADownloadAdmitsWhatItLacks(t *testing.T) {
	d := newDesk(t)
	d.config.CacheDir = d.dir
	download := "github/host/acme/shop/" + strings.Repeat("a", 40)
	d.sh("mkdir -p " + download + "/.trailmark; cd " + download + `; def app.go a 1; def app.go b 'a()'
		echo '{"listed":true,"missing":[{"file_path":"tests/a_test.go","reason":"export-ignore"}]}' >.trailmark/download.json`)
	r := d.open(download)
	r.says("callers_of name=a", "app:b", "export-ignore (tests/a_test.go)")
	r.says("search_nodes query=TestA", "export-ignore (tests/a_test.go)")
}
