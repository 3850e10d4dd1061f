package explorer

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// marked spells a link as [text id], and any other coloured token as <class text>.
func marked(x excerpt) string {
	var b strings.Builder
	for _, line := range x.Lines {
		for _, t := range line {
			switch {
			case t.Targets != nil:
				fmt.Fprintf(&b, "[%s %s]", t.Text, t.Targets[0].ID)
			case t.Class != "":
				fmt.Fprintf(&b, "<%s %s>", t.Class, t.Text)
			default:
				b.WriteString(t.Text)
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

func TestSourceIsColouredAndLinked(t *testing.T) {
	x := ask[excerpt](shop(t), "source", `{"path": "core/orders.py", "first": 7, "last": 99, "doc": true}`)
	const want = `<comment # Charges the customer, and keeps the order.>
<keyword def> [place_order core.orders:place_order](item):
    store = [Store db.store:Store]()
    <keyword if> [len proxy.external:len](item) < [LIMIT core.orders:LIMIT]:
        store.[save db.store:Store.save](<string "if">)  <comment # not for ever>
    <keyword return> store.[total db.store:Store.total]


<keyword class> [Cart core.orders:Cart]:
    <keyword def> [save core.orders:Cart.save](self, thing):
        thing.<unresolved vanish>()
`
	if got := marked(x); got != want || x.First != 6 || x.Total != 16 {
		t.Errorf("from line %d of %d:\n%s", x.First, x.Total, got)
	}
}

func TestNamesAreLinkedInAnyText(t *testing.T) {
	s := siteOf(t, "-- go.mod --\nmodule shop\n-- tax/a.go --\npackage tax\n-- tax/b.go --\npackage tax\nfunc Rate() int { return 1 }\n"+
		"-- main.go --\n\ufeffpackage main\r\nimport t \"shop/tax\"\r\nfunc größe(class int) { _ = \"é\"; größe(t.Rate() + class) }\r\n"+
		"-- templates/cart.html --\n<p>{{ x }}</p>\n-- app.py --\nimport flask\ndef show(cart): return flask.render_template('cart.html', x=cart)\n"+
		"-- Log.cs --\nnamespace Shop;\nclass Log { public static int Size; }\n-- Use.cs --\nclass Use { int F() => Shop.Log.Size; }\n"+
		"-- box.php --\n<?php\nclass Box { public $size; function get() { return $this->size; } }\n")
	for args, want := range map[string]string{
		`{"path": "main.go", "first": 3, "last": 3}`: `(class int) { _ = <string "é">; [größe main:größe]([t tax].[Rate tax.b:Rate]() + class) }`,
		`{"path": "app.py", "last": 2}`:              `(<string '>[cart templates.cart]<string .html'>, x=cart)`,
		`{"path": "Use.cs", "last": 1}`:              `=> Shop.[Log Log:Log].[Size Log:Log.Size];`,
		`{"path": "box.php", "last": 2}`:             `$[size box:Box.$size]; <keyword function> [get box:Box.get]() { <keyword return> $this->[size box:Box.$size]; }`,
	} {
		if got := marked(ask[excerpt](s, "source", args)); !strings.Contains(got, want) {
			t.Errorf("%s:\n%s", args, got)
		}
	}
}

func TestSourceGivesNoSecretAndNothingOutside(t *testing.T) {
	const token = "ghp_abc-def.12345"
	r := tooltest.Open(t, tooltest.Archive(t, "testdata/shop.txtar").Files)
	r.Caller.Environment = tools.NewEnvironment(func(name string) string { return map[string]string{"GITHUB_TOKEN": token}[name] })
	r.Write("core/keys.py", "KEY = "+token+"\nLONG = '"+strings.Repeat(" ", maxLineBytes-20)+token+"'\n")
	r.Write(".env.js", "const password = 'hunter2'\n")
	r.Symlink("docs/link.md", "../.env")
	s := serve(t, r)
	for _, path := range []string{".env", ".env.js", "docs/link.md", "docs/../.env", "../other", r.Root + "/.env", "docs", ""} {
		if status, body := s.post("source", fmt.Sprintf(`{"path": %q, "last": 9}`, path)); status != http.StatusBadRequest || strings.Contains(body, "hunter2") {
			t.Errorf("%q: %d %s", path, status, body)
		}
	}
	if got := marked(ask[excerpt](s, "source", `{"path": "core/keys.py", "last": 9}`)); strings.Contains(got, "abc") || !strings.Contains(got, "KEY = ****") {
		t.Errorf("the token shows:\n%s", got)
	}
	if got := marked(ask[excerpt](s, "source", `{"path": "docs/refunds.md", "last": 9}`)); got != "<text A refund needs a <b>receipt</b>.>\n" {
		t.Errorf("a document reads %q", got)
	}
}
