// Package crash_test kills the built binary, damages its data, and backs it up and restores it.
package crash_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fridge/fridge/entry/panel"
	"github.com/fridge/fridge/test/internal/harness"
)

var (
	kills   = flag.Int("kills", 20, "rounds of kill -9; the full test has 500")
	damages = flag.Int("damages", 12, "damaged stores; the full test has 200")
	seed    = flag.Uint64("seed", 1, "chooses the moments and the damage")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func state(t *testing.T, f *harness.Fridge) (s panel.State) {
	t.Helper()
	_, body := f.Do(http.MethodGet, "/fridge/kitchen/state", "")
	must(t, json.Unmarshal([]byte(body), &s))
	return s
}

func cli(t *testing.T, f *harness.Fridge, args ...string) string {
	t.Helper()
	outcome := f.CLI(args...)
	if outcome.Status != 0 {
		t.Fatalf("fridge %v: %+v", args, outcome)
	}
	return outcome.Stdout
}

func settings(t *testing.T, f *harness.Fridge) map[string]string {
	t.Helper()
	var fields struct {
		Setpoint   json.Number
		Mode, Door string
	}
	_, body := f.Do(http.MethodGet, "/fridge/kitchen/state", "")
	must(t, json.Unmarshal([]byte(body), &fields))
	return map[string]string{"setpoint": fields.Setpoint.String(), "mode": fields.Mode, "door": fields.Door}
}

func cooling(s panel.State) bool { return s.Compressor != nil && *s.Compressor }

// writer sends one command after another, and knows which values may be found after a crash.
type writer struct {
	verb         string
	value        func(n int) string
	sent, acked  int
	possible     []string
	acknowledged chan struct{}
}

func (w *writer) untilKilled(url string) {
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	for {
		w.sent++
		value := w.value(w.sent)
		w.possible = append(w.possible, value)
		response, err := client.Post(url+"/fridge/kitchen/set/"+w.verb, "text/plain", strings.NewReader(value))
		if err != nil {
			return
		}
		body, err := io.ReadAll(response.Body)
		var result panel.Result
		if response.Body.Close() != nil || err != nil || json.Unmarshal(body, &result) != nil {
			return
		}
		if result.OK && result.Stored == nil {
			w.possible = []string{value}
			w.acked++
			select {
			case w.acknowledged <- struct{}{}:
			default:
			}
		}
	}
}

func TestKillingDuringWritesLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 1))
	f := harness.StartFridge(t, "--sim", "--speed=1000", "--mqtt=off")
	acknowledged := make(chan struct{})
	writers := []*writer{
		{verb: "setpoint", value: func(n int) string { return fmt.Sprint(float64(n%2000) / 100) }, acknowledged: acknowledged},
		{verb: "mode", value: func(n int) string { return []string{"cool", "off"}[n%2] }},
		{verb: "door", value: func(n int) string { return []string{"open", "closed"}[n%2] }},
	}
	for round := range *kills {
		var running sync.WaitGroup
		for _, w := range writers {
			running.Go(func() { w.untilKilled(f.URL) })
		}
		select {
		case <-acknowledged:
		case <-time.After(time.Minute):
			t.Fatalf("round %d: nothing is acknowledged", round)
		}
		time.Sleep(time.Duration(random.Int64N(int64(40 * time.Millisecond))))
		f.Kill()
		running.Wait()
		if round%2 == 0 { // and once more while it starts, which is when it makes its files anew
			p := harness.Start(t, nil, harness.Binary(t), "run", "--sim", "--mqtt=off", "--http=127.0.0.1:0", "--data-dir", f.DataDir)
			time.Sleep(time.Duration(random.Int64N(int64(40 * time.Millisecond))))
			p.Kill()
		}
		f.Restart()
		found := settings(t, f)
		for _, w := range writers {
			if w.acked > 0 && !slices.Contains(w.possible, found[w.verb]) {
				t.Fatalf("round %d: the %s is %s, want one of %v", round, w.verb, found[w.verb], w.possible)
			}
			w.possible = []string{found[w.verb]}
		}
		if problems := state(t, f).Problems; len(problems) > 0 {
			t.Fatalf("round %d: %v", round, problems)
		}
	}
	t.Logf("%d kills, %d acknowledged changes", *kills, writers[0].acked+writers[1].acked+writers[2].acked)
}

func TestAfterAKillTheSettingsAreBackAndTheCompressorRests(t *testing.T) {
	t.Parallel()
	f := harness.StartFridge(t, "--sim", "--speed=200", "--mqtt=off")
	cli(t, f, "set", "2.5")
	cli(t, f, "door", "open")
	cli(t, f, "mode", "off")
	f.Restart()
	if got := fmt.Sprint(settings(t, f)); got != "map[door:open mode:off setpoint:2.5]" {
		t.Fatalf("after the kill: %s", got)
	}
	cli(t, f, "door", "close")
	cli(t, f, "mode", "cool")
	harness.Eventually(t, "the compressor to run", func() bool { return cooling(state(t, f)) })

	killed := time.Now() // where the next run's fast clock starts
	f.Restart()
	harness.Eventually(t, "the compressor to run again", func() bool {
		s := state(t, f)
		if rested := s.Time.Sub(killed.Truncate(time.Second)); cooling(s) && rested < 5*time.Minute {
			t.Fatalf("the compressor runs after %v", rested)
		}
		return cooling(s)
	})
}

func TestASecondCopyIsRefused(t *testing.T) {
	t.Parallel()
	f := harness.StartFridge(t, "--sim", "--speed=1000", "--mqtt=off")
	second := f.CLI("run", "--sim", "--mqtt=off", "--http=127.0.0.1:0", "--data-dir", f.DataDir)
	if second.Status == 0 || !strings.Contains(second.Stderr, "another fridge is running") {
		t.Fatalf("the second copy: %+v", second)
	}
	harness.Eventually(t, "the first to cool", func() bool { return cooling(state(t, f)) })
}
