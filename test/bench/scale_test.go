//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fridge/fridge/test/internal/harness"
)

// trial is a fridge at one size, and what a piece of work has cost it.
type trial struct {
	*harness.Fridge
	server
	size  int
	costs []time.Duration
}

func newTrial(b *testing.B, size int, args ...string) *trial {
	fridge := harness.StartFridge(b, append([]string{"--sim", "--speed", "1"}, args...)...)
	return &trial{Fridge: fridge, server: plainly(b, fridge), size: size}
}

// grow has each trial do the same work several times in turn, and compares its CPU time with that of the next
// smaller one. The cost may grow as the size does.
func grow(measure, unit string, trials []*trial, repeats int, work func(t *trial, repeat int)) {
	for range 5 {
		for _, t := range trials {
			before := harness.CPUOf(t.b, t.PID())
			for repeat := range repeats {
				work(t, repeat)
			}
			t.costs = append(t.costs, (harness.CPUOf(t.b, t.PID())-before)/time.Duration(repeats))
		}
	}
	for i, larger := range trials[1:] {
		smaller := trials[i]
		compare(fmt.Sprintf("%d %s: %s", larger.size, unit, measure), millis(median(larger.costs)),
			fmt.Sprint("itself with ", smaller.size), millis(median(smaller.costs)), atMost(float64(larger.size)/float64(smaller.size)))
	}
	for _, t := range trials {
		t.costs = nil
	}
}

func weigh(unit string, smaller, larger *trial) {
	resident := func(t *trial) figure { return megabytes(harness.MemoryOf(t.b, t.PID()).Resident()) }
	compare(fmt.Sprintf("%d %s: resident memory", larger.size, unit), resident(larger),
		fmt.Sprint("itself with ", smaller.size), resident(smaller), atMost(float64(larger.size)/float64(smaller.size)))
}

// BenchmarkFridges gives the first 23 fridges a compressor, as the header has no pins for more.
func BenchmarkFridges(b *testing.B) {
	var trials []*trial
	for _, count := range []int{1, 32} {
		config := "fridges:\n"
		for n := range count {
			config += fmt.Sprintf("  - name: f%d\n    probes: {air: {id: 28-%012d}}\n", n, n+1)
			if n < 23 {
				config += fmt.Sprintf("    relays: {compressor: {pin: %d, activeLow: true}}\n", n+5)
			}
		}
		trials = append(trials, newTrial(b, count, "--speed", "60", "--config", harness.WriteFile(b, "fridge.yaml", config)))
	}
	grow("CPU for a minute on its clock", "fridges", trials, 2, func(*trial, int) { time.Sleep(time.Second) })
	weigh("fridges", trials[0], trials[1])
}

// BenchmarkWatchers moves a door, and waits until every watcher, each on a connection of its own, has heard.
func BenchmarkWatchers(b *testing.B) {
	var (
		trials []*trial
		told   = make(chan struct{}, 1)
		untold atomic.Int64
	)
	for _, count := range []int{10, 100, 1000} {
		t := newTrial(b, count)
		trials = append(trials, t)
		untold.Store(int64(count))
		for range count {
			var generation int64
			t.watch("doors?watch=true", func(event []byte) {
				if latest := generationIn(event); latest > generation {
					if generation = latest; untold.Add(-1) == 0 {
						told <- struct{}{}
					}
				}
			})
		}
		<-told
	}
	grow("CPU for a write", "watchers", trials, 20, func(t *trial, repeat int) {
		untold.Store(int64(t.size))
		t.moveDoor(repeat%2 == 0)
		<-told
	})
	weigh("watchers", trials[1], trials[2])
}

// generationIn tells a new spec from a new status, without the cost of decoding that would compete for the cores.
func generationIn(event []byte) (generation int64) {
	_, rest, _ := bytes.Cut(event, []byte(`"generation":`))
	digits, _, _ := bytes.Cut(rest, []byte(","))
	generation, _ = strconv.ParseInt(string(digits), 10, 64) // zero for an event that has none
	return generation
}

// BenchmarkObjects fills the store with Doors, up to its limit.
func BenchmarkObjects(b *testing.B) {
	const writers, ownObjects = 50, 10
	var trials []*trial
	for _, count := range []int{1000, 10_000} {
		t := newTrial(b, count)
		trials = append(trials, t)
		var filling sync.WaitGroup
		for writer := range writers {
			filling.Go(func() {
				for n := writer; n < count-ownObjects && !b.Failed(); n += writers {
					if err := t.send(http.MethodPost, "doors", newDoor(fmt.Sprint("hatch-", n))); err != nil {
						b.Error(err)
					}
				}
			})
		}
		filling.Wait()
	}
	grow("CPU for a write", "objects", trials, 40, func(t *trial, repeat int) { t.moveDoor(repeat%2 == 0) })
	grow("CPU for a list of all", "objects", trials, 5, func(t *trial, _ int) { check(b, t.send(http.MethodGet, "doors", "")) })
	weigh("objects", trials[0], trials[1])
}
