package navigation_test

import (
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestReferencesUnderOtherSpellings(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(`
-- Form.java --
@lombok.Data class Form { String couponId; }
-- Shop.java --
class Shop { void run(Form f) {
  f.setCouponId("a");
  unknown().getCouponId();
} }
-- mailer.php --
<?php
class Mailer { function sendAll() {} }
function run($any) {
  $any->SENDALL();
  $method = 'sendall';
  $sendall = "we sendall later";
}
-- routes.yaml --
to: Mailer::SendAll
-- order.rb --
class Order
  attr_accessor :note
  def clear = @note = nil
end
-- A.cs --
partial class Cart { public int Size { get { return 1; } set {} } }
-- B.cs --
partial class Cart { void Grow(Cart other) { other.Size = 2; } }
-- C.cs --
namespace One { class Twin {} }
-- D.cs --
namespace Two { class Twin {} }
`)).Files)
	r.Says("references_to name=Form.couponId", `write: f.setCouponId("a");`, "Shop.java:3 unresolved: unknown().getCouponId();")
	r.Says("references_to name=Mailer.sendAll", "mailer.php:4 unresolved", "mailer.php:5 string", "routes.yaml:1 config", "!mailer.php:6")
	r.Says("references_to name=Order.note", "Order.@note", "is generated for this field", "write: def clear = @note = nil")
	r.Says("references_to name=Cart.Size", "write: partial class Cart { void Grow")
	r.Says("references_to name=Cart", "type: partial class Cart { void Grow")
	r.Says("references_to name=Twin", "ambiguous")
}
