package ir

// HintKind is what a file tells its Layout.
type HintKind uint8

// The kinds of hint.
const (
	// RunsAsScript: the file is a program of its own, or tests whether it is run as one.
	RunsAsScript HintKind = iota + 1
	// ImportsRelatively: the file has an import that starts at its own folder.
	ImportsRelatively
	// ImportsByName: the file imports the module Name from the root of the search path.
	ImportsByName
	// IsLoadedByName: the file is a template that others name by the end of its path, or of Name. With a
	// Value, it has a part that is a template of that name.
	IsLoadedByName
	// IncludesTemplate: the template Name sees the variables of the file, or of its part Value.
	IncludesTemplate
	// GivesVariable: the file gives the template Name the variable Value.
	GivesVariable
	// HasCompanion: the file sees what others share with templates, and first what the file at the path Name does.
	HasCompanion
	// SearchesFolder: the file adds the folder Name, whose path starts at the root, to where imports are sought.
	SearchesFolder
	// DeclaresNamespace: the file adds to the namespace Name.
	DeclaresNamespace
	// DeclaresModule: the file has the child module Name, whose file is Value if that is given.
	DeclaresModule
	// SharesNamespace: every file of the project sees the members of the namespace Name.
	SharesNamespace
	// SharesMembers: every file of the project sees the static members of the type Name.
	SharesMembers
	// SharesAlias: in every file of the project, Name stands for Value.
	SharesAlias
	// SharesName: every file of the project sees what the file offers under Name.
	SharesName
	// SharesWithScripts is like SharesName, for the files that run as scripts.
	SharesWithScripts

	// The rest are of a file that configures a build. Paths start at its folder.

	// AliasesPath: in imports, the prefix Name stands for the path Value.
	AliasesPath
	// SharesFolder: the files under Name see the exports of those under Value.
	SharesFolder
	// SharesTagsIn: tags may name the components under Value.
	SharesTagsIn
	// SharesImport: every file sees Name, from the library Value.
	SharesImport
)

// Hint is something that a Layout must know of a file before any import is resolved.
type Hint struct {
	Kind        HintKind
	Name, Value string
}

// HintRow is a Hint as facts hold it.
type HintRow struct {
	Name, Value Str
	Kind        HintKind
}

// Source returns the file at path as a Layout sees it.
func (f *File) Source(path string) Source {
	s := Source{Path: path, Package: f.Str(f.Package)}
	for _, h := range f.Hints {
		s.Hints = append(s.Hints, Hint{h.Kind, f.Str(h.Name), f.Str(h.Value)})
	}
	return s
}
