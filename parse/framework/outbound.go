package framework

import (
	"slices"
	"strings"
)

// Sink names functions of a framework that are dangerous, or that make a query. Of those that
// fit a call, the first whose If holds is taken, and else the first that has none.
type Sink struct {
	Class   SinkClass
	Modules Words // none: the names have no qualifier
	// Via may be none, which means any. For the class Queries it means any but a chain that has
	// one of Names already: what follows `find()` is the rest of that query, or its result.
	Via   Words
	Names Words // here and in Via, a word may start or end with `*`
	// Text is the argument that holds the statement. It is none where the receiver does.
	Text Slot
	// If, where it is set, says whether a call is such a sink by what it is passed.
	If func(args Arguments, text Slot) bool
	// Listed says that Text is the qualified name of a statement in a Manifest, and that the call
	// is such a sink if that statement is.
	//	session.selectList("shop.Orders.sorted")
	Listed bool
}

// IsConditional reports whether a call's name is not enough to make it such a sink.
func (s *Sink) IsConditional() bool { return s.If != nil || s.Listed }

// Spliced is an If: the text is a string that is not constant.
//
//	db.Where("name = '" + name + "'")  // but not db.Where("name = ?", name) or db.Where(&user)
func Spliced(args Arguments, text Slot) bool {
	return slices.ContainsFunc(args.Strings(text), func(t string) bool { return strings.Contains(t, Unknown) })
}

// Repository is the methods that have no code, since a framework makes a query of each.
// Such a method is itself a sink.
//
//	interface Loans extends JpaRepository<Loan, Long> { Loan findByTitle(String title); }
type Repository struct {
	Modules Words
	Bases   Words // the types in Modules whose subtypes have such methods
	Marks   Words // the annotations of such a method, or of its type
	// Raw, if set, reports whether the arguments of a mark make the query raw text.
	Raw func(Arguments) bool
	// Spliced, if set, lists what is pasted into that text: `order.column`.
	Spliced func(Arguments) []string
}

// SinkClass is the harm that a sink can do. Its values are among graph.SinkClasses.
type SinkClass string

// The classes of sink.
const (
	RunsCommand  SinkClass = "exec"
	RunsSQL      SinkClass = "sql"
	RunsCode     SinkClass = "eval"
	Deserializes SinkClass = "deserialize"
	TouchesFile  SinkClass = "file"
	Connects     SinkClass = "network"
	Queries      SinkClass = "data" // a query that a library generates, which does no harm by itself
)

// Client is the calls by which code sends HTTP requests.
type Client struct {
	Modules Words // none: the names have no qualifier
	Types   Words // whose values may have a base URL
	// Based says that a base URL may be set out of sight, so that a path need not be whole.
	Based bool
	// Receivers are patterns for the names, in lower case, of objects that are taken for this client where nothing
	// else is known of them. One client of a language may have them, and requests are then traced through wrappers.
	Receivers Words
	// Local says that it is a test client: it counts only in test code, and sends to the repository's own application.
	Local bool
	// Spell, if set, rewrites the URL of a request in a file.
	Spell func(file, url string) string
	// Suffixes end the names of functions that give the URL of a route: `_path`, for `users_path`.
	Suffixes Words
	// Formats says that a URL may end in one that its route does not spell: `/users.json`.
	Formats bool
	// Presumed gives, for the name of a test's variable whose value is not known, the external name that it then has.
	//	def test_home(client): client.get("/")  # a plug-in's fixture
	Presumed map[string]string
	// Tables end the names of the calls and decorators that run a test once for each row, or that make a row.
	//	@pytest.mark.parametrize("path", ["/a", "/b"])
	Tables Words
	Calls  []ClientCall // the first that fits is taken
}

// ClientCall says what some names of a client do.
type ClientCall struct {
	Names   Words
	Via     Words // none means any
	Errand  Errand
	URL     Slot
	Host    Slot // for Declares, the service's name
	Methods Slot
	Method  Method // where Methods is not filled
	// Options is where the method could be. If it is filled with something unknown, as in
	// `fetch(url, options)`, the method may be any.
	Options Slot
	// Unless, if it is filled, says that nothing is sent.
	Unless Slot
	// Follow is a truth value that says whether redirects are followed. Follows holds where it is not filled.
	Follow  Slot
	Follows bool
	// FollowVia, among the calls that it is chained to, says the same.
	FollowVia Words
	// Lands says that the URL is where the request that was last begun ends up, if that follows its redirects.
	Lands bool
	// ByName, for Redirects, says that a text which is no path is the name of a route.
	ByName bool
	// Builds says that it gives a request, which another call takes in the place of its URL.
	Builds bool
	// SentBy, for a call that only builds a request, is the methods of which a test must call one to send it.
	SentBy Words
}

// Errand is what a call of a client does.
type Errand uint8

// The errands of a client's call.
const (
	// Sends sends a request.
	//	requests.get("http://billing/invoices")
	Sends Errand = iota
	// Creates gives a new client, whose base is the URL.
	//	axios.create({baseURL: "/api"})
	Creates
	// Configures sets the base URL of its receiver.
	//	builder.baseUrl("http://billing")
	Configures
	// Reverses gives the URL of the route that its first argument names, or is the handler of. A path stays as it is.
	//	reverse("shop:cart")
	Reverses
	// Redirects, in a handler, sends the client on to the URL.
	//	return redirect("shop:cart")
	Redirects
	// Pursues has the request that was last begun follow its redirects.
	//	follow_redirect!
	Pursues
	// Declares says that the class that it decorates stands for a service at the URL.
	//	@FeignClient(name = "billing", path = "/api") interface Billing {}
	Declares
	// Describes says that the method that it decorates sends a request, if its class stands for a service.
	//	@GetMapping("/invoices") List<Invoice> list();
	Describes
	// Binds is like Describes, in any class.
	//	@GetExchange("/invoices") List<Invoice> list();
	Binds
)

// Decorates reports whether the errand is that of a decorator.
func (e Errand) Decorates() bool { return e >= Declares }

// Self, among the names that a client Presumes, is the receiver of the test.
const Self = "@self"

const routeMark = "\x01"

// Stretch stands, in a URL, for an unknown text that may have several segments.
const Stretch = "\x02"

// URLOf returns what stands, in a text, for the URL of the route that has a name.
func URLOf(route string) string { return routeMark + route + routeMark }

// NameOfHandler returns what stands for the name of the routes of a function in a file.
func NameOfHandler(file, function string) string { return file + " " + function }

// RouteIn returns the name of the route whose URL is in a text, and what follows that.
func RouteIn(text string) (route, rest string, found bool) {
	_, text, _ = strings.Cut(text, routeMark)
	return strings.Cut(text, routeMark)
}
