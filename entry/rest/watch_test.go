package rest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// recorder may be read while a watch writes to it.
type recorder struct {
	*httptest.ResponseRecorder
	sync.Mutex
	ended atomic.Bool
}

func (r *recorder) Write(data []byte) (int, error) {
	r.Lock()
	defer r.Unlock()
	return r.ResponseRecorder.Write(data)
}

// watch opens a watch, and returns a function that checks the events since it was last called.
func (f *fixture) watch(path string) (expect func(want ...string)) {
	w := &recorder{ResponseRecorder: httptest.NewRecorder()}
	go func() {
		f.ServeHTTP(w, httptest.NewRequestWithContext(f.t.Context(), http.MethodGet, path, nil))
		w.ended.Store(true)
	}()
	synctest.Wait()
	return func(want ...string) {
		f.t.Helper()
		synctest.Wait()
		w.Lock()
		defer w.Unlock()
		var got []string
		for lines := json.NewDecoder(w.Body); ; {
			var event struct {
				Type   string
				Object struct {
					Code     int
					Metadata struct {
						Name, ResourceVersion string
						Annotations           map[string]string
					}
				}
			}
			if lines.Decode(&event) != nil {
				break
			}
			metadata := event.Object.Metadata
			got = append(got, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %.0d %s", event.Type, metadata.Name, metadata.ResourceVersion, event.Object.Code, metadata.Annotations["k8s.io/initial-events-end"])), " "))
		}
		if w.ended.Load() {
			got = append(got, "end")
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			f.t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestWhereAWatchStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const path, watchList = thermostats + "?watch=true", "&allowWatchBookmarks=true&resourceVersionMatch=NotOlderThan&sendInitialEvents="
		f := start(t)
		f.expect("PATCH "+kitchen, `{"spec":{"setpoint":2}}`, 200)
		f.watch(path)("ADDED kitchen 3")
		f.watch(path + "&resourceVersion=0")("ADDED kitchen 3")
		f.watch(path + "&resourceVersion=2")("MODIFIED kitchen 3")
		f.watch(path + watchList + "false")()
		f.watch(thermostats + "/cellar?watch=true")()
		f.restart()
		f.watch(path+"&resourceVersion=3")("ERROR 410", "end")
		f.watch(path+"&resourceVersion=3"+watchList+"true")("ADDED kitchen 1000000002", "BOOKMARK 1000000002 true")
	})
}

func TestSelectorsBookmarksAndTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t)
		expect := f.watch(thermostats + "?watch=true&labelSelector=cold&allowWatchBookmarks=true&timeoutSeconds=90")
		plain := f.watch(thermostats + "?watch=true&labelSelector=warm")
		for _, patch := range []string{`{"metadata":{"labels":{"cold":""}}}`, `{"spec":{"setpoint":1}}`, `{"metadata":{"labels":null}}`, `{"spec":{"setpoint":2}}`} {
			f.expect("PATCH "+kitchen, patch, 200)
		}
		expect("ADDED kitchen 3", "MODIFIED kitchen 4", "DELETED kitchen 5")
		time.Sleep(time.Minute)
		expect("BOOKMARK 6")
		time.Sleep(30 * time.Second)
		expect("BOOKMARK 6", "end")
		plain()
		time.Sleep(time.Hour)
		plain("end")
	})
}

func TestAWatchEndsWithItsKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t)
		f.expect("POST "+definitions, definition(), 201)
		expect := f.watch(cheeses + "?watch=true")
		f.expect("POST "+cheeses, cheese(""), 201)
		f.expect("DELETE "+definitions+"/cheeses.example.com", "", 200)
		expect("ADDED brie 7", "DELETED brie 9", "end")
	})
}

// pipes is a listener whose connections have no buffer.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if connection, open := <-p; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.UnixAddr{} }

func TestStalledWatchesFillTheLimitAndAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, listener := start(t), make(pipes)
		server := http.Server{Handler: f, BaseContext: func(net.Listener) context.Context { return t.Context() }}
		go func() { _ = server.Serve(listener) }()
		defer func() { _ = server.Close() }()
		healthy := f.watch(thermostats + "?watch=true")
		for range 1023 {
			ours, theirs := net.Pipe()
			listener <- theirs
			_, _ = io.WriteString(ours, "GET "+thermostats+"?watch=true HTTP/1.1\r\nHost: fridge\r\n\r\n")
		}
		synctest.Wait()
		f.expect("GET "+thermostats+"?watch=true", "", 429, "1024 watches")
		f.expect("PATCH "+kitchen, `{"spec":{"setpoint":2}}`, 200)
		healthy("ADDED kitchen 2", "MODIFIED kitchen 3")
		time.Sleep(10 * time.Second)
		if synctest.Wait(); f.Watches() != 1 {
			t.Errorf("%d watches are open", f.Watches())
		}
	})
}
