package ruby

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/lang/langtest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const sample = `require_relative "item"
#: [T] < Base[T]
class Shop::Cart < Struct.new(:id)
  # Adds up.
  # @param items [Array<Item>] what is in it
  def total(items, limit = 9, *tags, by:, **rest, &done)
    for item in items do next unless item && by || limit end
    case limit
    when 1, 2 then raise Closed, "no"
    when 3 then raise "no"
    else @sum ||= log
      .write { |x| x ? 1 : 2 }
    end
    if by then 1 elsif limit then 2 end
    yield until done
  rescue Late
    raise
  end
  #: [R] (Integer, ?key: Hash[String, T]?) { (T) -> R } -> [R, ^(T) -> void]
  def pass(a, key: nil, &)
    other(
      &
    )
  end
  attr_accessor :owner
  delegate :name, to: :owner, prefix: true
  has_many :boxes
  def gone; end
  private :gone
  class << self
    private
    def make; end
  end
  def open; end
  private def shut; end
end
Rails.application.routes.draw { resources(:carts, only: :show) { get "a" => "b#c", on: :member } }
`

func TestMethod(t *testing.T) {
	f := Language.Lower("cart.rb", []byte(sample))
	if len(f.Diagnostics) > 0 {
		t.Errorf("line %d: %s", f.Diagnostics[0].Line, f.Str(f.Diagnostics[0].Message))
	}
	id, total := langtest.Decl(t, f, "total")
	if want := (ir.Span{Line: 6, Col: 2, EndLine: 18, EndCol: 5}); total.Span != want {
		t.Errorf("span = %v, want %v", total.Span, want)
	}
	// for, unless, &&, ||, two whens, ||=, ?:, if, elsif, until and rescue
	if got := len(f.BranchesOf(id)); got != 12 {
		t.Errorf("%d decision points, want 12", got)
	}
	if doc := f.Str(total.Doc); !strings.HasPrefix(doc, "Adds up.\n") {
		t.Errorf("doc = %q", doc)
	}
	var parameters []string
	for _, p := range f.ParamsOf(id) {
		parameters = append(parameters, f.Str(p.TypeText)+f.Str(p.Name)+f.Str(p.DefaultText))
	}
	if got, want := strings.Join(parameters, " "), "Array<Item>items limit9 tags by &block rest"; got != want {
		t.Errorf("parameters = %q, want %q", got, want)
	}
}

func TestVisibility(t *testing.T) {
	f := all.Equipped([]*ir.Language{Language})[0].Lower("cart.rb", []byte(sample))
	for name, want := range map[string]ir.DeclFlags{
		"id": ir.Exported, "owner=": ir.Exported, "owner_name": ir.Exported, "boxes": ir.Exported, "open": ir.Exported,
		"gone": 0, "shut": 0, "make": ir.Static,
	} {
		if _, d := langtest.Decl(t, f, name); d.Flags&(ir.Exported|ir.Static) != want {
			t.Errorf("flags of %s = %b, want %b", name, d.Flags, want)
		}
	}
}

func TestSites(t *testing.T) {
	f := Language.Lower("cart.rb", []byte(sample))
	found := map[ir.SiteKind][]string{}
	for _, site := range f.Sites {
		if site.Span.Line < 19 {
			found[site.Kind] = append(found[site.Kind], fmt.Sprintf("%s@%d:%d", f.LastName(site.Expr), site.Span.Line, site.Span.Col))
		}
	}
	for kind, want := range map[ir.SiteKind]string{
		ir.CallSite:  "log@11:18 write@12:7",
		ir.RaiseSite: "Closed@9:19 RuntimeError@10:16 @17:4",
	} {
		if got := strings.Join(found[kind], " "); got != want {
			t.Errorf("sites of kind %d = %s, want %s", kind, got, want)
		}
	}
}

func TestBrokenSource(t *testing.T) {
	equipped := all.Equipped([]*ir.Language{Language})[0]
	for i := 0; i < len(sample); i += 7 {
		equipped.Lower("a.rb", []byte(sample[:i]))
		equipped.Lower("a.rb", []byte(sample[:i]+sample[min(i+7, len(sample)):]))
	}
	f := Language.Lower("a.rb", []byte("def a\n  x = )\nend\ndef b; end\n"))
	if langtest.Decl(t, f, "b"); len(f.Diagnostics) == 0 {
		t.Error("the error is not reported")
	}
}

func TestPreludeParses(t *testing.T) {
	file := txtar.Parse([]byte(prelude)).Files[0]
	f := Language.Lower(file.Name, file.Data)
	for _, d := range f.Diagnostics {
		t.Errorf("line %d: %s", d.Line, f.Str(d.Message))
	}
	langtest.Decl(t, f, "each_with_object")
}

func TestLayout(t *testing.T) {
	from := ir.Source{Path: "lib/shop/cart.rb"}
	l := newLayout(ir.Project{Sources: []ir.Source{from, {Path: "lib/shop/item.rb"}, {Path: "lib/shop/json.rb"}}})
	item := ir.Target{Unit: program, File: "lib/shop/item.rb"}
	for required, want := range map[string]ir.Target{
		"./item": item, "./../shop/item.rb": item, "shop/item": item, "./absent": {}, "json": {External: "json"},
	} {
		if got := l.Resolve(from, required); got != want {
			t.Errorf("Resolve(%q) = %+v, want %+v", required, got, want)
		}
	}
}

func TestTestFiles(t *testing.T) {
	for file, want := range map[string]bool{"spec/support/a.rb": true, "cart_test.rb": true, "lib/rack/test/a.rb": false, "lib/gem_spec.rb": false} {
		if isTestFile(file) != want {
			t.Errorf("isTestFile(%q) = %t", file, !want)
		}
	}
}
