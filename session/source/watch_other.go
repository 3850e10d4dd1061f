//go:build !linux

package source

import (
	"io/fs"
	"os"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// watcher is never made here: the file events of this system arrive some time after
// the change, so only a walk shows every edit saved before a question.
type watcher struct{}

func newWatcher() *watcher { return nil }

func (*watcher) add(string, *os.File) bool { return false }
func (*watcher) drain(*walk.Changes) bool  { return false }
func (*watcher) restart()                  {}
func (*watcher) sweep()                    {}
func (*watcher) close()                    {}

func hasOtherNames(fs.FileInfo) bool { return false }
