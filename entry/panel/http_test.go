package panel

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestRoutes(t *testing.T) { synctest.Test(t, eachRoute) }

func eachRoute(t *testing.T) {
	handler := newFixture(t).Handler()
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"POST", "/fridge/kitchen/set/setpoint", "2", 200, `{"ok":true}`},
		{"GET", "/fridge/kitchen/state", "", 200, `"setpoint":2,`},
		{"POST", "/fridge/kitchen/set", `{"mode": "off", "id": "x"}`, 200, `{"ok":true,"id":"x"}`},
		{"POST", "/fridge/kitchen/set/switch/pump", "on", 200, `{"ok":true}`},
		{"GET", "/fridge", "", 200, `[{"name":"cellar"`},
		{"POST", "/fridge/kitchen/set/setpoint", "200", 422, "out of range"},
		{"POST", "/fridge/kitchen/set/setpoint", strings.Repeat("2", 1<<20), 413, "4 KiB"},
		{"GET", "/fridge/kitchen/set/door", "open", 405, "use POST"},
		{"DELETE", "/fridge/kitchen/state", "", 405, "use GET"},
		{"GET", "/fridge/attic/state?watch=true", "", 404, "this device has"},
		{"GET", "/fridge?watch=maybe", "", 400, "neither true nor false"},
		{"GET", "/fridge/kitchen/status", "", 404, "GET /fridge/NAME/state"},
	} {
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequest(c.method, c.path, strings.NewReader(c.body)))
		if reply.Code != c.status || !strings.Contains(reply.Body.String(), c.want) || reply.Header().Get("Content-Type") != "application/json" {
			t.Errorf("%s %s gave %d %s, want %d %s", c.method, c.path, reply.Code, reply.Body, c.status, c.want)
		}
	}
}

func watch(ctx context.Context, handler http.Handler, path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	go handler.ServeHTTP(reply, httptest.NewRequestWithContext(ctx, "GET", path+"?watch=true", nil))
	synctest.Wait()
	return reply
}

func TestAStreamHasEachStateThenChangesAndHeartbeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		ctx, stop := context.WithCancel(t.Context())
		all, one := watch(ctx, f.Handler(), "/fridge"), watch(ctx, f.Handler(), "/fridge/cellar/state")
		f.do("kitchen", "setpoint", "2")
		time.Sleep(heartbeat + time.Second)
		stop()
		synctest.Wait()
		for reply, want := range map[*httptest.ResponseRecorder][3]int{all: {2, 1, 1}, one: {0, 1, 1}} {
			body := reply.Body.String()
			got := [3]int{strings.Count(body, `data: {"name":"kitchen"`), strings.Count(body, `data: {"name":"cellar"`), strings.Count(body, "event: heartbeat")}
			if got != want {
				t.Errorf("kitchen, cellar and heartbeats: got %v, want %v, in %s", got, want, body)
			}
		}
	})
}

func TestStreamsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newFixture(t).Handler()
		ctx, stop := context.WithCancel(t.Context())
		for range maxStreams {
			watch(ctx, handler, "/fridge")
		}
		if reply := watch(ctx, handler, "/fridge"); reply.Code != http.StatusTooManyRequests {
			t.Errorf("one stream too many got %d", reply.Code)
		}
		stop()
		synctest.Wait()
		if reply := watch(t.Context(), handler, "/fridge"); reply.Code != http.StatusOK {
			t.Errorf("a stream after the others had closed got %d", reply.Code)
		}
	})
}
