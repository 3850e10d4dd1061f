package navigation_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

const hooks = `-- go.mod --
module hooks
-- send/send.go --
package send

// Deliver retries a webhook that failed.
func Deliver(h Hook) error {
	return post(h, "delivery was refused by the host")
}

func post(h Hook, why string) error {
	log("invalid tokens")
	log("invalid tokens")
	return nil
}

func log(string) {}

type Hook struct {
	URL, Secret string
	MaxAttempts int // before it is given up
}

const DefaultTimeout = 30
-- send/send_test.go --
package send

func TestRetryFailedWebhook() { onlyInTests("delivery was refused") }
-- decoy/decoy.go --
package decoy

func Retry() {}

func Failed() { println("the host refused; Delivery was refused") }

func Deliverer(maxAttempts, MaxAttempts int) int { return MaxAttempts + MaxAttempts + maxAttempts }

type Other struct{ Secret string }
-- web/[id]/Cart.hbs --
<template>
  <button @click="emptyBasket">{{ t("wipe") }}</button>
</template>
-- db/schema.sql --
CREATE TABLE invoices (
  overdue_since date
);
-- locales/en.json --
{"wipe": "Throw it all away"}
-- CHANGELOG.md --
- Retry a failed webhook.
-- auth/login.py --
def check():
    # 用户登录失败
    return parseHTTPHeaders()
-- .gitignore --
local.yml
-- local.yml --
madeup: ignored
-- .env --
MADEUP=madeup
`

type codeRows struct {
	Result []struct {
		ID, Text string
		Line     int
	}
	NextCursor string `json:"next_cursor"`
}

// found returns the rows of a search as ID@LINE.
func found(r *tooltest.Repo, query string, more ...string) (rows []string) {
	r.T.Helper()
	for _, row := range tooltest.AnswerOf[codeRows](r, "search_code", append(more, "query="+query)...).Result {
		rows = append(rows, fmt.Sprint(row.ID, "@", row.Line))
	}
	return rows
}

func TestSearchCodeRanks(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(hooks)).Files)
	// A list that ends in a dot is all of the answer, and any other its start.
	for _, c := range [][]string{
		{"send.send:Deliver@3", "retry failed webhook"},
		{"send.send:Deliver@3", "where are web hooks retried"},
		{"send.send_test:TestRetryFailedWebhook@3", "retry failed webhook", "include_tests=true"},
		{"send.send:Deliver@4", "Deliver"},
		{"send.send:Hook.MaxAttempts@18", "MaxAttempts"},
		{"send.send:Hook.MaxAttempts@18", "given up"},
		{"send.send:Hook.Secret@17", "Hook::Secret"},
		{"decoy.decoy:Other.Secret@9", "Other.Secret"},
		{"send.send:Hook.URL@17", "url"},
		{"send.send:DefaultTimeout@21 .", "default timeout"},
		{"send.send:DefaultTimeout@21 .", "DEFAULT_TIMEOUT"},
		{"web/[id]/Cart.hbs@2 .", "empty the basket"},
		{"web/[id]/Cart.hbs@1 .", "cart"},
		{"db/schema.sql@2 .", "overdue"},
		{"auth.login:check@3 .", "header parser"},
		{"auth.login:check@2 .", "登录"},

		{"send.send:Deliver@5 .", `"delivery was refused"`},
		{"send.send:post@9 .", `"valid token"`},
		{"send.send:Deliver@5 .", `"by the host" failed`},
		{"web/[id]/Cart.hbs@2 .", `"}}</"`},
		{".", `"refused was delivery"`},
		{"locales/en.json@1 .", `"Throw it all away"`},
		{"locales/en.json@1 web/[id]/Cart.hbs@2 .", `the "Throw it all away" button`},

		{"decoy.decoy:Retry@3", "retry webhook", "path=decoy"},
		{"decoy.decoy:Retry@3 .", "retry", "path=" + filepath.Join(r.Root, "decoy", "decoy.go")},
		{"CHANGELOG.md@1 .", "retry", "path=*.md"},
		{"CHANGELOG.md@1 .", "retry", "kind=file"},
		{"web/[id]/Cart.hbs@2 .", "wipe", "path=web/[id]/"},
		{"web/[id]/Cart.hbs@2 .", "wipe", "path=w*"},
		{"send.send:Hook@18 .", "attempts", "kind=struct"},
		{"send.send:Hook.MaxAttempts@18 .", "attempts", "kind=field"},

		{".", "madeup"},
		{".", `"madeup"`},
		{".", "postponement"},
	} {
		if got := strings.Join(append(found(r, c[1], c[2:]...), "."), " "); !strings.HasPrefix(got+" ", c[0]+" ") {
			t.Errorf("%q: got %s, want %s", c[1:], got, c[0])
		}
	}
}

func TestSearchCodeSaysWhatItMayMiss(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(hooks)).Files)
	r.Says("search_code query=webhok", "0 results", "No file has webhok", "1 file (may hold secrets)", "!.env", "!local.yml")
	r.Says("search_code query=webhook", "3: // Deliver retries a webhook that failed.", "!\n!")
	r.Says("search_code query=onlyInTests", "1 test file may have it")
	r.Says(`search_code query="tokens"`, "also at line 10")
	r.Says(`search_code query="Tokens"`, "0 results", "must be as written")
	r.Says(`search_code query="Tokens"webhook`, "No file has the phrase", "Deliver")
	r.Says("search_code query=retry path=sned", "error:", "matches no file")
	r.Says("search_code query=retry path=[", "error:", "usable glob")
	r.Says("search_code query=+", "error:", "double quotes")
	r.Says("search_code query="+strings.Repeat("a", 1001), "error:", "over 1000 bytes")
	r.Write("long.json", strings.Repeat("é ", 999)+"needle"+strings.Repeat(" é", 999))
	r.Says("search_code query=needle", "1: …", "é needle é", "…\n", "!\uFFFD")
	r.Write("point.go", "package p\n\ntype P struct {\n\tx int\n}\n")
	r.Says("search_code query=x", "1 result", "point:P.x field", "4: x int")
	for i := range 50 {
		r.Write(fmt.Sprintf("many/%d.yml", i), "gadget: 1")
	}
	r.Says("search_code query=gadget", "40 results", "the likeliest 40 of 50 files")
	r.Says(`search_code query="gadget"`, "50 results", "!likeliest")
}

func TestSearchCodeLeadsWithThreeRowsOfAFile(t *testing.T) {
	r := tooltest.Project(t, nil)
	var text string
	for i := range 5 {
		text += fmt.Sprintf("def coupon%d():\n    return 'coupon'\n", i)
	}
	r.Write("coupon.py", text)
	r.Write("other.py", "def last():\n    return 'coupon'\n")
	const want = "coupon:coupon0@2 coupon:coupon1@4 coupon:coupon2@6 other:last@2 coupon:coupon3@8 coupon:coupon4@10"
	if got := strings.Join(found(r, `"'coupon'"`), " "); got != want {
		t.Errorf("got %s", got)
	}
	cursor := tooltest.AnswerOf[codeRows](r, "search_code", `query="'coupon'"`, "limit=4").NextCursor
	if got := strings.Join(found(r, `"'coupon'"`, "cursor="+cursor), " "); !strings.HasSuffix(want, "last@2 "+got) {
		t.Errorf("the second page is %s", got)
	}
}

func TestSearchCodeTellsNothingOfAToken(t *testing.T) {
	r := tooltest.Project(t, map[string]string{"GITHUB_TOKEN": "ghp_quux12345678"})
	r.Write("deploy.yml", "key: ghp_quux12345678\n")
	r.Says("search_code query=key", "key: ****************", "!quux")
	r.Says(`search_code query="ghp_qu"`, "0 results")
	r.Says("search_code query=quux", "0 results")
}

func TestAnyEditsGiveTheSearchOfAFreshSession(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[random.IntN(len(from))] }
		word := func() string { return pick("cart", "carts", "total", "cartTotal", "ship", "shipping") }
		r := tooltest.Project(t, nil)
		var history []string
		for range 12 {
			for range 1 + random.IntN(4) {
				name := pick("", "cart/") + pick("a.go", "ship.go", "a.yml", "b.md")
				text := fmt.Sprintf("package p\n// %s %s\nfunc %s() {}\nvar %s = 1\n", word(), word(), word(), word())
				switch random.IntN(6) {
				case 0:
					history = append(history, fmt.Sprint("remove ", name, " ", os.Remove(filepath.Join(r.Root, name))))
					continue
				case 1:
					name, text = ".gitignore", pick("", "cart/", "*.yml")
				}
				r.Write(name, text)
				history = append(history, fmt.Sprintf("write %s %q", name, text))
			}
			fresh := tooltest.Server(t, r.Root, t.TempDir())
			for _, query := range []string{"query=cart total", "query=ship", `query="cart s"`} {
				if got, want := r.Outcome("search_code", query), fresh.Outcome("search_code", query); got != want {
					t.Fatalf("seed %d, after\n%s\n got %s\nwant %s", seed, strings.Join(history, "\n"), got, want)
				}
			}
		}
	}
}
