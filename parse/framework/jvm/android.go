package jvm

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var android = &fw.Framework{
	Name:       "Android",
	Languages:  both,
	Flows:      androidFlows,
	Qualifiers: "android androidx",
	Declarations: []fw.Declaration{
		{
			What: "component", Imports: "android androidx", Bases: "*Activity *Service BroadcastReceiver",
			Names: "onCreate onStart onResume onNewIntent onActivityResult onReceive onBind onHandleIntent onStartCommand",
		},
		{What: "component", Imports: "android androidx", Bases: "*Fragment Application ContentProvider", Names: "onCreate onStart onResume onActivityResult"},
	},
	Sinks: []fw.Sink{{Class: fw.RunsSQL, Modules: "android.database.sqlite", Names: "execute rawQuery execSQL", Text: "0"}},
	Reflection: fw.Reflection{
		Inert: "RequiresApi SuppressLint *Thread *Res Stable Immutable",
	},
}
