package access_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

func TestOffLoopbackEverythingNeedsAToken(t *testing.T) {
	t.Parallel()
	address, data := harness.FreeAddress(t), t.TempDir()
	running := harness.Start(t, nil, harness.Binary(t), "run", "--sim", "-v", "--speed", "1", "--mqtt", "off", "--http", everywhere(address), "--data-dir", data)
	harness.AwaitListener(t, address)
	admin, reader := fridge(t, "token", "--data-dir", data), fridge(t, "token", "--readonly", "--data-dir", data)
	expect := func(code int, method, path, token, body string) string {
		t.Helper()
		got, reply := request(t, method, "http://"+address+path, token, body)
		if got != code {
			t.Errorf("%s %s: got %d %.200s, want %d", method, path, got, reply, code)
		}
		return reply
	}

	contains(t, expect(200, "GET", "/healthz", "", ""), "[+]cooling ok", "[+]lighting ok")
	expect(200, "GET", "/readyz", "", "")
	readable := []string{
		"/metrics", "/version", "/whoami", "/api", "/apis", "/openapi/v2", "/openapi/v3", objects + "doors", "/api/v1/events",
		"/fridge", "/fridge/kitchen/state", "/fridge/kitchen/history", "/fridge/kitchen/report",
	}
	others := []string{
		objects + "doors?watch=true", "/fridge?watch=true", "/backup", "/login", "/logout", "/fridge/kitchen/set/door",
		"/no-such-route", "/static/../metrics", "//metrics", "/healthz/x",
	}
	for _, path := range append(others, readable...) {
		for _, method := range []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
			expect(401, method, path, "", "")
			expect(401, method, path, "not-the-token", "")
		}
	}
	for _, path := range readable {
		if reply := expect(200, "GET", path, reader, ""); strings.Contains(reply, admin) || strings.Contains(reply, reader) {
			t.Errorf("%s shows a token", path)
		}
	}
	expect(403, "POST", "/fridge/kitchen/set/door", reader, "open")
	expect(403, "DELETE", objects+"doors/kitchen", reader, "")
	contains(t, expect(200, "GET", "/fridge/kitchen/state", admin, ""), `"door":"closed"`)

	fresh := fridge(t, "token", "--rotate", "--data-dir", data)
	expect(401, "POST", "/fridge/kitchen/set/door", admin, "open")

	// More silent connections than the fridge keeps do not shut out one that has something to say.
	for range 2000 {
		idle, err := net.Dial("tcp", address)
		must(t, err)
		defer func() { _ = idle.Close() }()
	}
	expect(200, "POST", "/fridge/kitchen/set/door", fresh, "open")
	harness.Eventually(t, "the light", func() bool {
		return strings.Contains(expect(200, "GET", "/fridge/kitchen/state", reader, ""), `"light":true`)
	})

	awaitOutput(t, running, `write user=admin@127.0.0.1 via=http verb=update object=door/kitchen spec="open false to true"`)
	for _, token := range []string{admin, reader, fresh} {
		if strings.Contains(running.Output(), token) {
			t.Error("the log shows a token")
		}
	}
	for _, name := range []string{"token", "token-readonly", "broker-password"} {
		if info, err := os.Stat(filepath.Join(data, name)); err != nil || info.Mode() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
}

func TestAPortInUseDoesNotStopTheCooling(t *testing.T) {
	t.Parallel()
	squatter, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := squatter.Addr().String()
	running := harness.Start(t, nil, harness.Binary(t), "run", "--sim", "--speed", "1000", "--mqtt", "off", "--http", address, "--data-dir", t.TempDir())
	awaitOutput(t, running, "the port is in use")
	awaitOutput(t, running, "compressor on")
	if strings.Contains(running.Output(), "fridge set") {
		t.Error("it suggests commands that would reach the other program")
	}
	must(t, squatter.Close())
	awaitOutput(t, running, "listening at last")
	awaitOutput(t, running, "fridge set")
	if code, _ := request(t, "GET", "http://"+address+"/readyz", "", ""); code != 200 {
		t.Errorf("readyz: %d", code)
	}
}
