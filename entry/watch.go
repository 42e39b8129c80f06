package entry

import (
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/informer"
)

const (
	// Each kind remembers this many events, for watches that resume, and more while a watcher has yet to read them.
	historyLength = 512
	// historyBudget bounds all kinds' events together, each counted as smallestEvent at least.
	historyBudget = 6 << 20
	smallestEvent = 1 << 10
)

// Event is one write, shared by all watchers.
type Event struct {
	Type informer.EventType
	// Object is the object as written or, if it was deleted, as it last was. Old is nil if it was added.
	Object, Old api.Object
	Version     uint64

	size    int
	encode  sync.Once
	encoded []byte
	err     error
}

// JSON returns the Object's encoding, which is made once however many watchers ask.
func (ev *Event) JSON() ([]byte, error) {
	ev.encode.Do(func() { ev.encoded, ev.err = json.Marshal(ev.Object) })
	return ev.encoded, ev.err
}

// history is a kind's recent events. A watcher is only a place in it, so one
// that stops reading costs no memory, and holds up nobody: it falls off the end.
type history struct {
	events    []*Event
	dropped   uint64 // how many events came before events[0]
	forgotten uint64 // the version of the last of those
	size      int
	watchers  []*Watcher
}

// Watcher follows one kind. One goroutine at a time may use it.
type Watcher struct {
	entry *Entry
	table *table
	ready chan struct{}

	// These change under the entry's write lock, or under its read lock in Poll.
	place   uint64 // counted from the kind's first event
	version uint64
	busy    bool // there is a hold on the clock, until Poll finds nothing more
}

// Watch follows every change after a version. It fails with 410 Expired if that
// is no longer possible, as does Poll for a watcher that has fallen too far behind.
func (e *Entry) Watch(r api.Resource, after uint64) (*Watcher, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	t, err := e.table(r)
	if err != nil {
		return nil, err
	}
	if after < t.forgotten {
		return nil, tooOld(after, t.forgotten)
	}
	if after > e.version {
		return nil, apierrors.NewResourceExpired(fmt.Sprintf("resource version %d is not from this store, whose latest is %d", after, e.version))
	}
	seen := sort.Search(len(t.events), func(i int) bool { return t.events[i].Version > after })
	w := &Watcher{entry: e, table: t, ready: make(chan struct{}, 1), place: t.dropped + uint64(seen), version: after}
	t.watchers = append(t.watchers, w)
	w.wake()
	return w, nil
}

func tooOld(asked, oldest uint64) error {
	return apierrors.NewResourceExpired(fmt.Sprintf("too old resource version: %d (%d)", asked, oldest))
}

// Ready has a value when Poll is worth calling. Call Poll until it returns nothing before waiting again.
func (w *Watcher) Ready() <-chan struct{} { return w.ready }

// Poll returns the next event, or nil if there is none yet.
func (w *Watcher) Poll() (*Event, error) {
	w.entry.mu.RLock()
	defer w.entry.mu.RUnlock()
	t := w.table
	if w.place < t.dropped {
		return nil, tooOld(w.version, t.forgotten)
	}
	if index := int(w.place - t.dropped); index < len(t.events) {
		w.place++
		w.version = t.events[index].Version
		return t.events[index], nil
	}
	if t.gone {
		return nil, notServed(t.Resource)
	}
	w.version = w.entry.version
	w.rest()
	return nil, nil
}

// Version is where a new watch would resume, as of the last Poll.
func (w *Watcher) Version() uint64 { return w.version }

// Close ends the watch.
func (w *Watcher) Close() {
	w.entry.mu.Lock()
	defer w.entry.mu.Unlock()
	w.table.watchers = slices.DeleteFunc(w.table.watchers, func(other *Watcher) bool { return other == w })
	w.rest()
}

func (w *Watcher) wake() {
	if w.busy {
		return
	}
	w.busy = true
	w.entry.options.Clock.Hold()
	select {
	case w.ready <- struct{}{}:
	default:
	}
}

func (w *Watcher) rest() {
	if w.busy {
		w.busy = false
		w.entry.options.Clock.Release()
	}
}

// publish adds an event to a kind's history. The write lock is held.
func (e *Entry) publish(t *table, event *Event) {
	t.events = append(t.events, event)
	t.size += event.size
	e.historySize += event.size

	needed := t.dropped + uint64(len(t.events))
	for _, w := range t.watchers {
		w.wake()
		if w.place >= t.dropped {
			needed = min(needed, w.place)
		}
	}
	for len(t.events) > historyLength && t.dropped < needed {
		e.forgetOldest(t)
	}
	for e.historySize > historyBudget {
		largest := t
		for _, other := range e.tables {
			if other.size > largest.size {
				largest = other
			}
		}
		e.forgetOldest(largest)
	}
}

func (e *Entry) forgetOldest(t *table) {
	oldest := t.events[0]
	t.events[0] = nil
	t.events = t.events[1:]
	t.dropped++
	t.forgotten = oldest.Version
	t.size -= oldest.size
	e.historySize -= oldest.size
}
