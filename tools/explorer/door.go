package explorer

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// DefaultAddr is any free port of loopback.
const DefaultAddr = "127.0.0.1:0"

// policy lets the page run only its own files, talk only to its server, and make no markup of a string.
// A blob is a picture on its way to a PNG.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Door is a port of loopback, and the token that opens it.
type Door struct {
	listener net.Listener
	token    string
}

// Listen binds addr, which is a port, or loopback and a port, and makes a new token.
func Listen(addr string) (*Door, error) {
	host, port, err := net.SplitHostPort(addr)
	if !strings.Contains(addr, ":") {
		port, err = addr, nil
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if ip, fault := netip.ParseAddr(host); err != nil || fault != nil || !ip.IsLoopback() {
		return nil, fmt.Errorf("the explorer listens only on loopback, which %q is not; pass a port, or an address such as 127.0.0.1:7000", addr)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; pass another --addr", err)
	}
	return &Door{listener, rand.Text()}, nil
}

// URL returns the address of the page, with the token.
func (d *Door) URL() string { return "http://" + d.listener.Addr().String() + "/?token=" + d.token }

// Close frees the port.
func (d *Door) Close() { _ = d.listener.Close() }

// cookieName has the port, since a browser keeps one set of cookies for all the ports of a host.
func (d *Door) cookieName() string {
	return fmt.Sprint("trailmark-", d.listener.Addr().(*net.TCPAddr).Port)
}

func (d *Door) opens(token string) bool {
	return subtle.ConstantTimeCompare([]byte(token), []byte(d.token)) == 1
}

// guard refuses a foreign name, as after DNS rebinding; any other page, even one on another port of
// loopback, to which the browser would lend the cookie; and whoever lacks the token.
func (d *Door) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store",
			"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		isForeign := func(origin string) bool { return !strings.EqualFold(origin, "http://"+r.Host) }
		switch {
		case !isLoopback(r.Host):
			http.Error(w, "this Host is not a name of loopback; open the address that trailmark view printed", http.StatusForbidden)
		case slices.ContainsFunc(r.Header.Values("Origin"), isForeign):
			http.Error(w, "pages from another Origin may not use the explorer", http.StatusForbidden)
		case d.opens(r.URL.Query().Get("token")):
			http.SetCookie(w, &http.Cookie{Name: d.cookieName(), Value: d.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
			next.ServeHTTP(w, r)
		case slices.ContainsFunc(r.CookiesNamed(d.cookieName()), func(c *http.Cookie) bool { return d.opens(c.Value) }):
			next.ServeHTTP(w, r)
		default:
			http.Error(w, "the token is missing or wrong; open the whole address that trailmark view printed", http.StatusUnauthorized)
		}
	})
}

// isLoopback takes any port, so that one may be forwarded.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
