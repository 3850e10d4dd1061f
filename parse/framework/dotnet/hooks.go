package dotnet

import fw "github.com/trailmark-mcp/trailmark/parse/framework"

var standardHooks = []fw.Convention{
	{Names: ".ToString", RunBy: []fw.Handover{
		{Modules: "System Console String string", Calls: "Write WriteLine Format Concat Join Append AppendFormat ToString", Of: "0+"},
	}},
	{Names: ".CompareTo", Bases: "IComparable", RunBy: []fw.Handover{{Modules: "System", Calls: "Sort Order", Of: fw.Receiver + " 0", Depth: fw.Items}}},
	{Names: ".Compare", Bases: "IComparer Comparer", RunBy: []fw.Handover{{Modules: "System", Calls: "Sort Order OrderBy OrderByDescending ThenBy SortedSet SortedDictionary", Of: "0+"}}},
	{Names: ".Equals .GetHashCode", Bases: "IEqualityComparer EqualityComparer", RunBy: []fw.Handover{{Modules: "System", Calls: "Distinct DistinctBy GroupBy Except Union Intersect Dictionary HashSet ToDictionary ToHashSet", Of: "0+"}}},
	{Names: ".ShouldSerialize*"},
}
