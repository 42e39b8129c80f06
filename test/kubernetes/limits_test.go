package kubernetes

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/fridge/fridge/test/internal/harness"
)

// followLight opens and closes the door until stop is called, and expects the light to follow each time.
func followLight(t *testing.T, s server) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var slowest time.Duration
		for turns, open := 1, true; ; turns, open = turns+1, !open {
			start := time.Now()
			if got := s.do(t, request{method: http.MethodPatch, path: builtins + "doors/kitchen", body: fmt.Sprintf(`{"spec":{"open":%t}}`, open)}); got.Code != http.StatusOK {
				t.Errorf("the door: %v", got)
				return
			}
			for at(s.do(t, request{method: http.MethodGet, path: builtins + "relays/kitchen-light"}).Body, "status", "energized") != open {
				if time.Sleep(time.Millisecond); time.Since(start) > time.Minute {
					t.Error("the light has stopped following the door")
					return
				}
			}
			slowest = max(slowest, time.Since(start))
			select {
			case <-stopping:
				t.Logf("the light followed the door %d times, at worst in %v", turns, slowest)
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// send starts a request on a connection of its own, which takes in little unless it is read.
func send(t *testing.T, fridge *harness.Fridge, head string) *net.TCPConn {
	dialled, err := net.Dial("tcp", fridge.Address)
	check(t, err)
	t.Cleanup(func() { _ = dialled.Close() })
	connection := dialled.(*net.TCPConn)
	check(t, connection.SetReadBuffer(4<<10))
	check(t, connection.SetDeadline(time.Now().Add(2*time.Minute)))
	_, err = io.WriteString(connection, head+"\r\nHost: "+fridge.Address+"\r\n\r\n")
	check(t, err)
	return connection
}

func statusOn(t *testing.T, connection net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReaderSize(connection, 16), nil) //nolint:bodyclose // closing it would read it
	check(t, err)
	return response.StatusCode
}

func TestLimits(t *testing.T) {
	t.Parallel()
	fridge, s := startFridge(t)
	defer followLight(t, s)()

	megabyte := strings.Repeat(" ", 1<<20)
	for framing, piece := range map[string]string{"Content-Length: 1073741824": megabyte, "Transfer-Encoding: chunked": "100000\r\n" + megabyte + "\r\n"} {
		connection, sent := send(t, fridge, "POST "+cheeses+" HTTP/1.1\r\nContent-Type: application/json\r\n"+framing), make(chan int)
		go func() {
			count := 0
			for ; count < 1024; count++ {
				if _, err := io.WriteString(connection, piece); err != nil {
					break
				}
			}
			sent <- count
		}()
		if code, count := statusOn(t, connection), <-sent; code != http.StatusRequestEntityTooLarge || count == 1024 {
			t.Errorf("with %s, %d MiB were taken and the answer was %d", framing, count, code)
		}
	}

	deep := strings.Repeat("[", 400_000) + strings.Repeat("]", 400_000)
	for _, r := range []request{
		{method: http.MethodPost, path: cheeses, body: cheese("deep", "", `"days":1,"extra":{"x":`+deep+`}`)},
		{method: http.MethodPatch, path: builtins + "doors/kitchen", body: `{"spec":` + deep + `}`},
		{method: http.MethodPatch, path: builtins + "doors/kitchen", body: deep, media: "application/json-patch+json"},
		{method: http.MethodDelete, path: builtins + "doors/kitchen", body: deep},
	} {
		if got := s.do(t, r); got.Code != http.StatusBadRequest || !strings.Contains(text(got.Body, "message"), "nested") {
			t.Errorf("a deep %s got %v", r.method, got)
		}
	}

	codes := map[int]int{}
	for range 2000 {
		codes[statusOn(t, send(t, fridge, "GET "+cheeses+"?watch=true HTTP/1.1"))]++
	}
	if codes[http.StatusOK] != 1024 || codes[http.StatusTooManyRequests] != 976 {
		t.Errorf("2,000 watches got %v", codes)
	}
	s.must(t, http.MethodPost, cheeses, cheese("brie", "", `"days":1`))
	for i := range 8 { // more than the sockets hold
		s.must(t, http.MethodPatch, cheeses+"/brie", fmt.Sprintf(`{"spec":{"note":"%d%s"}}`, i, megabyte[:100<<10]))
	}
	harness.Eventually(t, "the stalled watches to be dropped", func() bool {
		time.Sleep(200 * time.Millisecond)
		_, metrics := fridge.Do(http.MethodGet, "/metrics", "")
		return regexp.MustCompile(`(?m)^fridge_\w*watches\w* 0$`).MatchString(metrics)
	})
	if code := statusOn(t, send(t, fridge, "GET "+cheeses+"?watch=true HTTP/1.1")); code != http.StatusOK {
		t.Errorf("a new watch got %d", code)
	}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", fridge.PID())) // only Linux says
	t.Logf("peak memory: %s", regexp.MustCompile(`VmHWM:.*`).Find(status))
}
