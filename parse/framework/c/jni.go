package c

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var jni = &fw.Framework{
	Name:      "JNI",
	Languages: both,
	Declarations: []fw.Declaration{
		{What: "method", Names: "Java_* JNI_OnLoad", Exported: true},
	},
}
