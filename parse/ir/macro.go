package ir

import (
	"iter"
	"strings"
)

// MacroRule is an annotation, a call or a naming convention to which a framework gives an effect
// on declarations. Those are made for each file alone, so a front end is handed the macros
// of its language: it knows what each Effect does, and none of their names.
type MacroRule struct {
	// Name may start or end with `*`, which stands for any text.
	Name string
	// Module, if set, must be imported by the file.
	Module string
	// Receiver, if set, is the last name in the receiver of the call.
	Receiver string
	Effect   Effect
	// Supply is, in the place of an Effect, its part in how parameters are filled.
	Supply Supply

	// The Effect says what the rest mean. Types are in the notation of the language's comments.
	Target, Result string
	Position       int
	Hint           HintKind
	// Word derives a name from the text of the first argument, and of the named ones.
	Word func(first string, named Named) string
}

// Named gives the text of a macro's named argument. One that is false or null is not given.
type Named func(key string) (text string, given bool)

// Effect is a set of things that a macro does.
type Effect uint64

// The effects of a macro.
const (
	// Getters declares a method that reads each of some fields.
	Getters Effect = 1 << iota
	// Setters declares a method that assigns each of some fields.
	Setters
	// Withers declares, for each of some fields, a method that gives a copy with that one changed.
	Withers
	// NamesProperty has the methods of a field named for its Word.
	NamesProperty
	// Fluent leaves out the `get` and the `set` of a field's methods, if the argument named Target is given.
	Fluent
	// BuildsInSteps declares `builder()`, or what the argument named Target says, and its class.
	// That has a method for each field, called by its Word.
	BuildsInSteps
	// BuildsOnBase has that class extend the one of the base.
	BuildsOnBase
	// AddsItem gives that class a method, called by the Word, that adds one item to a field.
	AddsItem
	// ConstructsEmpty declares a constructor with no parameters.
	ConstructsEmpty
	// ConstructsAll declares a constructor with a parameter for each field.
	ConstructsAll
	// ConstructsRequired declares a constructor with one for each final field that has no value.
	ConstructsRequired
	// InfersType, in the place of a variable's type, gives it the type of its value.
	InfersType
	// MarksTest makes a declaration test code.
	MarksTest
	// ClassSide gives what it declares, or the methods in its block, to the class and not to its instances.
	ClassSide
	// Forwards declares methods that call their namesakes on the argument named Target.
	// Each is called by its Word.
	//	delegate :name, to: :owner, prefix: true
	Forwards
	// RelatesOne declares a member that gives a record of another class, which is an argument
	// or the Word. If it ends a method, Result is that method's type and Target the type of a
	// property of the same name, in both of which T is the other class.
	//	belongs_to :author
	// If it is assigned to a field, the other class gets a member that leads back. That is called by
	// the Word for the class around, and is that class's member Target, or else an instance of it.
	//	order = ForeignKey(Order)  # order.line_set
	RelatesOne
	// RelatesMany is like RelatesOne, for any number of records.
	RelatesMany
	// Filters declares a query that can be chained: by its arguments, or by the rest of a
	// method's name. Result, if set, is its type.
	//	scope :recent, -> { order(:id) }
	Filters
	// Memoizes declares, in tests, a function whose code is its block. Target is the usual name.
	//	let(:user) { User.new }
	Memoizes
	// Inline runs its block at once, as more of the code around it.
	//	included do … end
	Inline
	// KeepsSelf runs its block on the class whose body holds it, where most run on an instance.
	KeepsSelf
	// NamesMethods takes the names of methods that it runs later.
	//	before_action :load_user
	NamesMethods
	// TakesCallable takes at Position a function, which text may name.
	//	add_action('init', 'set_up')
	TakesCallable
	// Sends calls the method that its first argument names.
	//	user.try(:name)
	Sends
	// Defers has the method Target run on a new instance of its receiver, with the arguments from Position on.
	//	Cleanup.perform_in(5, user)
	Defers
	// Configures gives its receiver again, for a call that Defers or a class that LendsMethods.
	Configures
	// Resembles gives what the method Target does.
	//	User.find_by_name("a")
	Resembles
	// Locates gives an instance of the class that is its first argument.
	//	app(Mailer::class)
	Locates
	// Evaluates runs its block on an instance of Target.
	//	Rails.application.routes.draw do … end
	Evaluates
	// Belongs is a method of Target, where it is called in a block that Evaluates on that.
	Belongs
	// Groups is like Inline, and puts its first argument, or the Word, before the paths in its block.
	//	namespace "/admin" do … end
	Groups
	// Prefixes puts its first argument, or the Word, before the later paths of its class.
	Prefixes
	// NamesHandler takes a path and a block. The block is named for the whole path, so that
	// is what it is passed. Outside a class, it is a method of Target.
	//	get "/users" do … end
	NamesHandler
	// LendsMethods is a base class whose subclasses answer to their instances' methods.
	//	UserMailer.welcome(user)
	LendsMethods
	// OnlyMacros is a module that gives nothing but macros, and so is no base. Of one that is imported, the names
	// are those that the file sees anyway: its tags, with ListsTags.
	OnlyMacros
	// InPrelude is a library's type that the framework's prelude declares.
	InPrelude

	// GivesVariables renders the template that its Word names, and gives it the named values among its arguments. A second
	// line of the Word is the variable for each item of the argument named Target, or for the one named Result.
	//	view('trips.show', ['trip' => $trip])
	GivesVariables
	// AddsVariables gives more to the template that it is called on; with a Receiver, to all templates.
	//	view('trips.show')->with('trip', $trip)
	AddsVariables
	// GivesMembers is a method whose template sees the members of its class.
	GivesMembers
	// SharesMethods lets templates call the methods of the modules that it is given, and if it NamesMethods, those. For OwnFile,
	// the modules are those under the folder Target, and the lines of the Word are the companions of the file at a path.
	//	helper_method :current_user
	SharesMethods
	// GivesShared gives an object with all those methods; with a Target, in a template, an instance of its companion.
	//	helpers.money(1)
	GivesShared

	// TakesOptions is given an object of options, which describes an instance of a subtype of
	// Result. Target, if set, is the name by which other instances know it, or `*` if they all inherit it.
	// The next effects are of its keys.
	//	defineComponent({ methods: { save() {} } })
	TakesOptions
	// MarksOptions holds functions only in an object of options.
	MarksOptions
	// LendsMembers holds members of the instance.
	LendsMembers
	// LendsGetters holds getters of the instance.
	LendsGetters
	// LendsResult is a function that returns members of the instance.
	LendsResult
	// LendsProps describes fields of the instance, which its tag fills.
	LendsProps
	// TakesProps is a function whose first parameter has those fields.
	TakesProps
	// Inherits holds other options, or a list of them.
	Inherits
	// ListsHooks holds functions that the library runs, or the names of methods.
	ListsHooks
	// ListsTags holds what markup may name, with Target before each name.
	ListsTags
	// RegistersTag is a call that does so for all files.
	//	app.component("PriceTag", PriceTag)
	RegistersTag
	// FillsTemplates is an object whose members every template sees. With a Target, which is put before their
	// names, it may be a call too, and counts only in the folder Result.
	//	app.locals.money = format
	FillsTemplates
	// RendersView runs the template that its first argument names, whose extension is Target.
	//	res.render("users/list", { users })
	RendersView
	// LoadsLazily gives the component that its argument imports.
	//	lazy(() => import("./Report"))
	LoadsLazily

	// MakesStore is given the options of a store, whose functions are run by keys.
	MakesStore
	// HoldsKeyed is a group of those functions.
	HoldsKeyed
	// RunsKeyed runs one of the group Target, whose key is its first argument.
	//	store.dispatch("cart/add", item)
	RunsKeyed
	// ReadsKeyed has members that run one each when they are read.
	//	store.getters["cart/total"]
	ReadsKeyed
	// MapsKeyed gives an object of those that its last argument lists.
	//	mapActions("cart", ["add"])
	MapsKeyed

	// ListsAliases, like the next effects, is of a file whose name starts with Name. Its key Target holds aliases of paths.
	ListsAliases
	// ListsRoots: its key Target holds the folders in which any import may be sought.
	ListsRoots
	// NamesSourceFolder: its key Target holds what replaces the folder Result in the macros that follow.
	NamesSourceFolder
	// LeavesHints leaves a Hint for each word of Target, as its Name, and each of Result.
	LeavesHints
)

// Macros is the macros of a language. The zero value has none.
type Macros struct {
	named    map[string][]MacroRule
	patterns []MacroRule
}

// Add lists some more.
func (ms *Macros) Add(macros ...MacroRule) {
	if ms.named == nil {
		ms.named = map[string][]MacroRule{}
	}
	for _, m := range macros {
		if strings.Contains(m.Name, "*") {
			ms.patterns = append(ms.patterns, m)
		} else {
			ms.named[m.Name] = append(ms.named[m.Name], m)
		}
	}
}

// Effect returns all that a name does. Imported is asked only of macros that have a Module.
func (ms Macros) Effect(name string, imported func(module string) bool) (all Effect) {
	for m := range ms.Named(name, imported) {
		all |= m.Effect
	}
	return all
}

// Named yields the macros whose effects Effect joins.
func (ms Macros) Named(name string, imported func(module string) bool) iter.Seq[MacroRule] {
	return func(yield func(MacroRule) bool) {
		for _, m := range ms.named[name] {
			if (m.Module == "" || imported != nil && imported(m.Module)) && !yield(m) {
				return
			}
		}
	}
}

// Find returns the first macro without a Module that has a name and one of some effects. If
// there is none, its Effect is zero. A name that is listed whole fits no pattern.
func (ms Macros) Find(name string, effects Effect) MacroRule {
	candidates, whole := ms.named[name]
	if !whole {
		candidates = ms.patterns
	}
	for i := range candidates {
		if m := &candidates[i]; m.Effect&effects != 0 && m.Module == "" && (whole || m.fits(name)) {
			return *m
		}
	}
	return MacroRule{}
}

// Has reports whether Find finds one.
func (ms Macros) Has(name string, effects Effect) bool { return ms.Find(name, effects).Effect != 0 }

func (m *MacroRule) fits(name string) bool {
	before, after, _ := strings.Cut(m.Name, "*")
	return len(name) >= len(m.Name) && strings.HasPrefix(name, before) && strings.HasSuffix(name, after)
}
