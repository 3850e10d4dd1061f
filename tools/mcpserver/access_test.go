package mcpserver

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// No request here touches the network: the guard is only told where it would be bound.
func TestGuard(t *testing.T) {
	local := Access{Hosts: []string{"Proxy.example:8443"}}.guard(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 3000}, http.HandlerFunc(health))
	shared := Access{Token: "secret", Hosts: []string{"team.example"}}.guard(&net.TCPAddr{IP: net.IPv4zero, Port: 3000}, http.HandlerFunc(health))
	open := Access{}.guard(&net.TCPAddr{IP: net.IPv4zero, Port: 3000}, http.HandlerFunc(health))
	for _, c := range []struct {
		guard                             http.Handler
		path, host, origin, authorization string
		want                              int
	}{
		{local, Path, "127.0.0.1:3000", "", "", 200},
		{local, Path, "LOCALHOST.:3000", "http://localhost:6274", "", 200},
		{local, Path, "[::1]:3000", "http://[::1]:3000", "", 200},
		{local, Path, "proxy.example", "https://proxy.example", "", 200},
		{local, Path, "other.example:3000", "", "", 403},
		{local, healthPath, "other.example:3000", "", "", 403},
		{local, Path, "localhost.other.example", "", "", 403},
		{local, Path, "192.0.2.1:3000", "", "", 403},
		{local, Path, "", "", "", 403},
		{local, Path, "localhost:3000", "https://other.example", "", 403},
		{local, Path, "localhost:3000", "http://localhost@other.example", "", 403},
		{local, "/api/v1/logs", "localhost:3000", "null", "", 403},
		{shared, Path, "192.0.2.1:3000", "", "Bearer secret", 200},
		{shared, Path, "team.example", "https://team.example", "bearer  secret", 200},
		{shared, healthPath, "192.0.2.1:3000", "", "", 200},
		{shared, Path, "192.0.2.1:3000", "", "", 401},
		{shared, Path, "localhost:3000", "", "Bearer secre", 401},
		{shared, "/api/v1/logs", "team.example", "", "Basic secret", 401},
		{shared, healthPath + "/../mcp", "team.example", "", "", 401},
		{shared, Path, "other.example", "", "Bearer secret", 403},
		{shared, Path, "192.0.2.1:3000", "http://192.0.2.2:3000", "Bearer secret", 403},
		{open, Path, "192.0.2.1:3000", "", "Bearer ", 401},
	} {
		r, w := httptest.NewRequest(http.MethodGet, c.path, nil), httptest.NewRecorder()
		r.Host = c.host
		r.Header.Set("Authorization", c.authorization)
		if c.origin != "" {
			r.Header.Set("Origin", c.origin)
		}
		if c.guard.ServeHTTP(w, r); w.Code != c.want || strings.Contains(w.Body.String(), "secret") {
			t.Errorf("%+v gave %d %s", c, w.Code, w.Body)
		}
	}
}

func TestOnlyLoopbackNeedsNoToken(t *testing.T) {
	for addr, says := range map[string]string{":0": TokenVariable, "0.0.0.0:0": TokenVariable, "[::]:0": TokenVariable, "127.0.0.1:99999": "HOST:PORT"} {
		if _, err := (Access{}).Listen(addr); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v", addr, err)
		}
	}
	listener, err := Access{}.Listen("0")
	if err != nil || !strings.HasPrefix(listener.Addr().String(), "127.0.0.1:") {
		t.Fatalf("a port alone gave %v, %v", listener, err)
	}
	listener.Close()
}
