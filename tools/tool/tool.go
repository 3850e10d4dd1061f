// Package tool is what every tool is made of.
//
// A tool is declared once, as a Spec, an argument struct and a handler. Its MCP schema, its
// validation, the CLI's call command and the tool reference all derive from that.
//
// An Answer says the same thing twice, as text and as a JSON object, since clients show only one
// of them. A Reply is an answer in the making: it names the repository, puts totals and warnings
// first, and cuts a List into pages that fit a budget. A question that cannot be answered is an
// error, never an empty list. No answer or error holds the caller's own tokens.
//
// This package knows no graph. A tool that asks about one starts from package query.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/session"
)

// Set names a group of tools that are useful together.
type Set string

// The toolsets.
const (
	Sessions   Set = "sessions"
	Navigation Set = "navigation"
	Quality    Set = "quality"
	Audit      Set = "audit"
	Notes      Set = "notes"
	Review     Set = "review"
	Diagrams   Set = "diagrams"
	Drawio     Set = "drawio"
	Files      Set = "files"
)

// Spec describes a tool.
type Spec struct {
	Name    string
	Set     Set
	Doc     string // for a model choosing among tools; every client pays for each byte
	Returns string // for the reference only

	ReadOnly    bool // changes nothing that a user could notice
	Destructive bool // may discard the user's data
	Idempotent  bool // repeating a call changes nothing more; implied by ReadOnly
	OpenWorld   bool // may use the network

	SessionOptional bool // takes session_id, but works with no session open
	WaitsForModel   bool // has time limits of its own, longer than a server's patience
}

// Tool is an entry of the catalog.
type Tool struct {
	Spec
	Params []Param
	run    func(context.Context, Caller, Arguments) (Answer, error)
}

// Caller is who asks, and where their sessions are.
type Caller struct {
	Registry *session.Registry
	Client   session.Client
	Language string // what "auto" means, if the user narrowed it
	// TextOnly says that the structured form will not be shown, so a page holds as many rows as its text has room for.
	TextOnly bool

	Environment *Environment // nil means that of the process
	Folder      string       // the project when nothing else names one; by default the working directory
	Token       string       // the bearer token of the server, which is masked like those of the environment
}

// Arguments are a call's values by parameter name.
type Arguments map[string]json.RawMessage

// Answer is a tool's result. Each form is complete without the other.
type Answer struct {
	Text       string
	Structured json.RawMessage // an object
	Image      *Image          // a picture to show beside them, if any
	Failed     bool            // it is a failure, with a structured account of its own
}

// Image is an encoded picture.
type Image struct {
	MIMEType string
	Data     []byte
	Path     string // where it was saved, if it was
}

// Call validates the arguments and runs the tool. The context is treated as package
// session says: a passed deadline leaves a scan running.
func (t *Tool) Call(ctx context.Context, caller Caller, args Arguments) (answer Answer, err error) {
	mask := caller.Mask()
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a tool panicked", "tool", t.Name, "cause", mask.Text(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			err = fmt.Errorf("%s failed by a fault in trailmark: %v; please report it, with the stack that is in the log", t.Name, cause)
		}
		answer.Text, answer.Structured = mask.Text(strings.ToValidUTF8(answer.Text, "\uFFFD")), mask.JSON(answer.Structured)
		if err = mask.Error(err); answer.Image != nil {
			answer.Image.Path = mask.Text(answer.Image.Path)
		}
	}()
	valid, err := t.validate(args)
	if err == nil {
		err = t.redirect(caller, valid)
	}
	if err != nil {
		return Answer{}, err
	}
	return t.run(context.WithValue(ctx, textOnlyKey{}, caller.TextOnly), caller, valid)
}

// UsesSession reports whether the tool acts on a session that is already open.
func (t *Tool) UsesSession() bool {
	return !t.SessionOptional && slices.ContainsFunc(t.Params, func(p Param) bool { return p.Name == "session_id" })
}

// Define declares a tool whose parameters are the fields of Args; see Param for their tags.
func Define[Args any](spec Spec, handle func(context.Context, Caller, Args) (Answer, error)) *Tool {
	return &Tool{spec, paramsOf(reflect.TypeFor[Args]()), func(ctx context.Context, c Caller, args Arguments) (Answer, error) {
		var in Args
		if err := json.Unmarshal(Encode(args), &in); err != nil {
			return Answer{}, fmt.Errorf("the arguments of %s cannot be read: %w", spec.Name, err)
		}
		return handle(ctx, c, in)
	}}
}
