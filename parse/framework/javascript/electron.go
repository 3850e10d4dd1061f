package javascript

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var electron = &fw.Framework{
	Name:      "Electron",
	Languages: scripts,
	Flows:     electronFlows,
	APIs: []fw.API{{Modules: "electron", Rules: []fw.Rule{
		{Names: "on once handle handleOnce", Via: "ipcMain", Role: fw.Serves, What: "IPC channel", Path: "0", Target: "1"},
	}}},
}
