package mcpserver

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// TokenVariable holds the bearer token. A flag would show it to every user of the machine.
const TokenVariable = "TRAILMARK_TOKEN"

// Access says who may use an HTTP server.
type Access struct {
	Token string   // if set, every request but the health check must bear it
	Hosts []string // names by which the server is reached, besides those of its address
}

// Listen binds addr. It refuses, before binding, an address that other machines could
// reach without a token. A port alone means loopback.
func (a Access) Listen(addr string) (net.Listener, error) {
	if !strings.Contains(addr, ":") {
		addr = "127.0.0.1:" + addr
	}
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("the address %q cannot be used: %w; pass --addr HOST:PORT, such as %s", addr, err, DefaultAddr)
	}
	if !resolved.IP.IsLoopback() && a.Token == "" {
		return nil, fmt.Errorf("other machines can reach %q, so it needs a bearer token; set %s, or use a loopback address such as %s",
			addr, TokenVariable, DefaultAddr)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; pass another --addr", err)
	}
	return listener, nil
}

// guard refuses what a web page could send from its visitor's browser: a request under a
// foreign name, as after DNS rebinding, or from a foreign origin.
type guard struct {
	next     http.Handler
	token    string
	named    []string // Access.Hosts
	machine  string   // its host name, unless the server is on loopback
	loopback bool
}

func (a Access) guard(bound net.Addr, next http.Handler) http.Handler {
	g := &guard{next: next, token: a.Token, loopback: isLoopback(hostName(bound.String()))}
	for _, host := range a.Hosts {
		g.named = append(g.named, hostName(host))
	}
	if machine, err := os.Hostname(); err == nil && !g.loopback {
		g.machine = hostName(machine)
	}
	return g
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch origins := r.Header.Values("Origin"); {
	case !g.knowsHost(hostName(r.Host)):
		refuse(w, http.StatusForbidden, "the Host %.100q is not a name of this server; use its address, or start it with --allow-host", r.Host)
	case slices.ContainsFunc(origins, func(origin string) bool { return !g.trusts(origin, r.Host) }):
		refuse(w, http.StatusForbidden, "pages from the Origin %.100q may not use this server, unless it is started with --allow-host", origins[0])
	case r.URL.Path != healthPath && !g.authorized(r.Header.Get("Authorization")):
		w.Header().Set("WWW-Authenticate", `Bearer realm="trailmark"`)
		refuse(w, http.StatusUnauthorized, "the token is missing or wrong; send the server's %s as Authorization: Bearer TOKEN", TokenVariable)
	default:
		g.next.ServeHTTP(w, r)
	}
}

// knowsHost lets a shared server be reached at any IP address, since only a name can be rebound.
func (g *guard) knowsHost(name string) bool {
	if isLoopback(name) || slices.Contains(g.named, name) {
		return true
	}
	_, err := netip.ParseAddr(name)
	return !g.loopback && (err == nil || name != "" && name == g.machine)
}

func (g *guard) trusts(origin, host string) bool {
	page, err := url.Parse(origin)
	if err != nil || page.Scheme != "http" && page.Scheme != "https" {
		return false
	}
	name := hostName(page.Host)
	return isLoopback(name) || slices.Contains(g.named, name) || strings.EqualFold(page.Host, host)
}

func (g *guard) authorized(header string) bool {
	if g.token == "" {
		return g.loopback
	}
	scheme, token, _ := strings.Cut(header, " ")
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// hostName drops the port, and what else may differ between two spellings of a host.
func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	http.Error(w, fmt.Sprintf(format, args...), status)
}
