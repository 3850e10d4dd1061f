package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file has what templates see. A template has companions, which a framework names from its path: the
// first of them that has a class lends its instance variables. Methods that a file shares come before those of
// other files if it is a companion. The template of a class beside it runs on an instance of that class.

// What a file exports its class as, and the modules whose ancestors' methods it shares.
var (
	ownInstance   = ir.GivenName("", "self")
	sharedModules = ir.GivenName("", "modules")
	// topModules are those that the top-level code of a test includes, which every other test then sees.
	topModules = ir.GivenName("", "included")
)

// sharedImport is the path of all shared methods. With a file's path, it is their unit.
const sharedImport = ir.TemplateImport

// sharing is what the file at hand has to do with templates.
type sharing struct {
	file       string
	isTemplate bool
	onInstance bool // it is a template whose bare calls go to its companion
	sharesAll  bool
	lendsClass bool
	modules    []ir.ExprID
	included   []ir.ExprID     // see topModules
	assigned   map[string]bool // the instance variables of top-level code
}

// ExpandingTemplate is Language.Expanding for the code of a template.
func ExpandingTemplate(macros ir.Macros) func(string, []byte) *ir.File {
	return func(file string, src []byte) *ir.File { return lowerFile(file, src, macros, true) }
}

func (l *lowerer) startSharing(file string, isTemplate bool) {
	m := l.macros.Find(ir.OwnFile, ir.SharesMethods)
	l.sharing = sharing{file: file, assigned: map[string]bool{}, isTemplate: isTemplate, sharesAll: m.Target != "" && !isTemplate && strings.Contains("/"+file, "/"+m.Target+"/")}
	if isTemplate {
		l.Hint(ir.IsLoadedByName, manifest.Stem(file), "")
	}
	if l.sharesAll || isTemplate {
		l.Hint(ir.HasCompanion, file, "")
	}
	if m.Word == nil {
		return
	}
	for companion := range strings.Lines(m.Word(file, nil)) {
		if companion = strings.TrimSuffix(companion, "\n"); isTemplate || l.sharesAll {
			l.Hint(ir.HasCompanion, companion, "")
			l.onInstance = l.onInstance || isTemplate && manifest.Stem(file) == manifest.Stem(companion)
		} else {
			l.lendsClass = l.lendsClass || companion == file
		}
	}
}

func (l *lowerer) endSharing() {
	if l.modules != nil {
		l.Hint(ir.SharesMembers, sharedModules, "")
		l.Offer(sharedModules, l.Union(l.modules...))
	}
	if l.included != nil && l.Test {
		l.Hint(ir.SharesMembers, topModules, "")
		l.Offer(topModules, l.Union(l.included...))
	}
	l.GiveContextsBy(l.macros, l.file)
}

func (l *lowerer) instance() ir.ExprID { return l.Cast(0, l.Declared(l.class.id)) }

// shareClass is called at the end of the body of a class or a module.
func (l *lowerer) shareClass() {
	switch kind := l.Decl(l.class.id).Kind; {
	case l.sharesAll && kind == ir.Trait && len(l.class.bases) > 0:
		l.modules = append(l.modules, l.instance())
	case l.lendsClass && kind == ir.Class && len(l.class.bases) > 0 && isFileOf(l.file, l.Spelling(l.Decl(l.class.id).Name)):
		l.lendsClass = false
		l.Hint(ir.SharesName, ownInstance, "")
		l.Offer(ownInstance, l.instance())
	}
}

func isFileOf(file, class string) bool {
	return strings.EqualFold(strings.ReplaceAll(path.Base(manifest.Stem(file)), "_", ""), class)
}

func (l *lowerer) share(name string, method ir.ExprID) {
	l.Hint(ir.SharesName, name, "")
	l.Offer(ir.GivenName("", name), method)
}

// shareMethod is called for a method that was just defined in a body.
func (l *lowerer) shareMethod(name string, id ir.DeclID) {
	if l.sharesAll && !l.Decl(id).Is(ir.Static) && l.Decl(l.class.id).Kind == ir.Trait {
		l.share(name, l.Declared(id))
	}
}

// shareNamed reads `helper_method :current_user` and `helper Money`.
func (l *lowerer) shareNamed(macro string, arguments syntax.Node) {
	m := l.macros.Find(macro, ir.SharesMethods)
	for n := range arguments.Children() {
		if m.Effect == 0 {
			return
		} else if isConstantPath(n) {
			l.modules = append(l.modules, l.Cast(0, l.constant(n)))
		} else if name := textOf(n); name != "" && m.Effect&ir.NamesMethods != 0 {
			l.share(name, l.Member(l.instance(), strings.Clone(name)))
		}
	}
}

// sharedReceiver lowers the receiver of `helpers.money(1)`, or returns zero.
func (l *lowerer) sharedReceiver(n syntax.Node) ir.ExprID {
	name := n.Text()
	if n.Kind() == "call" {
		name = n.Field("method").Text()
	} else if _, isLocal := l.locals[name]; isLocal || n.Kind() != "identifier" {
		return 0
	}
	switch m := l.macros.Find(name, ir.GivesShared); {
	case m.Effect == 0:
	case m.Target == "":
		return l.Import(sharedImport, ir.Span{})
	case l.isTemplate:
		return l.Name(ownInstance)
	}
	return 0
}

// implicit lowers the callee of a call with no receiver.
func (l *lowerer) implicit(name string) ir.ExprID {
	if l.onInstance {
		return l.Member(l.Name(ownInstance), name)
	}
	return l.Name(name)
}

// shelf is the layout's part.
type shelf struct {
	templates  *manifest.Templates
	companions map[string][]string // by the path of a file that sees shared methods
	sharers    map[string][]string // by name
	shares     map[[2]string]bool  // by path and name
	ambient    map[audience][]ir.Target
}

// audience is the files that see some modules without naming them.
type audience struct{ program, member string }

// maxSharers bounds the files that are asked for one name, and those that are asked for every name.
const maxSharers = 128

func newShelf(sources []ir.Source, programOf func(ir.Source) string) shelf {
	s := shelf{manifest.NewTemplates(sources, manifest.TemplateNames), map[string][]string{}, map[string][]string{}, map[[2]string]bool{}, map[audience][]ir.Target{}}
	for _, file := range sources {
		for _, h := range file.Hints {
			switch h.Kind {
			case ir.HasCompanion:
				s.companions[file.Path] = append(s.companions[file.Path], h.Name)
			case ir.SharesName:
				if s.shares[[2]string{file.Path, h.Name}] = true; len(s.sharers[h.Name]) < maxSharers {
					s.sharers[h.Name] = append(s.sharers[h.Name], file.Path)
				}
			case ir.SharesMembers:
				if a := (audience{programOf(file), h.Name}); len(s.ambient[a]) < maxSharers {
					s.ambient[a] = append(s.ambient[a], ir.Target{Unit: program, File: file.Path, Member: h.Name})
				}
			}
		}
	}
	return s
}

// seen returns what a name means in a template, or in a file that shares its methods with them.
func (s shelf) seen(file, name string) ir.Target {
	inProgram := func(ir.Source) string { return program }
	switch {
	case s.companions[file] == nil:
		return ir.Target{}
	case ir.IsGiven(name) && name != ownInstance:
		return s.templates.Given(file, name, inProgram)
	case s.templates.Given(file, ir.GivenName("", name), inProgram).File != "": // a variable hides a method
		return ir.Target{}
	}
	return s.shared(file, name)
}

func (s shelf) shared(file, name string) ir.Target {
	for _, companion := range s.companions[file] {
		if s.shares[[2]string{companion, name}] {
			return ir.Target{Unit: program, File: companion, Member: ir.GivenName("", strings.TrimPrefix(name, ir.GivenName("", "")))}
		}
	}
	if name == ownInstance {
		return ir.Target{}
	}
	return s.nearest(file, name)
}

// nearest returns the shared method of a name. Of equally near ones the last holds, as it does when they are loaded.
func (s shelf) nearest(file, name string) (t ir.Target) {
	for _, sharer := range s.sharers[name] {
		if t.File == "" || manifest.Shared(sharer, file) >= manifest.Shared(t.File, file) {
			t = ir.Target{Unit: program, File: sharer, Member: ir.GivenName("", name)}
		}
	}
	return t
}

// Ambient implements ir.Ambience. A template has the modules that shared ones include, and a test those that tests do.
// Neither has those of another program.
func (l layout) Ambient(file ir.Source) []ir.Target {
	member := sharedModules
	if l.companions[file.Path] == nil {
		if member = topModules; !isTestFile(file.Path) {
			return nil
		}
	}
	own, common := l.ambient[audience{l.Program(file), member}], l.ambient[audience{"", member}]
	if l.Program(file) == "" || len(common) == 0 {
		return own
	}
	return slices.Concat(own, common)
}
