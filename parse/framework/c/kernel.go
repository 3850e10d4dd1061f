package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var linux = &fw.Framework{
	Name:      "Linux",
	Languages: both,
	Declarations: []fw.Declaration{
		{What: "system call", Names: "SYSCALL_DEFINE* COMPAT_SYSCALL_DEFINE*"},
		{What: "ioctl handler", Names: "*_ioctl", Parameters: "*file* * *"},
	},
}
