package informer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

type thing = *metav1.ObjectMeta

// source is a ListWatcher whose watch can be broken.
type source struct {
	mu             sync.Mutex
	things         map[string]thing
	version        int
	lists, watches int
	watchedFrom    string
	down           bool
	events         chan Event[thing]
	ends           chan error
}

func (s *source) List(context.Context) ([]thing, string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lists++
	if s.down {
		return nil, "", errors.New("down")
	}
	return slices.Collect(maps.Values(s.things)), strconv.Itoa(s.version), nil
}

func (s *source) Watch(ctx context.Context, from string) (Stream[thing], error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watches++
	s.watchedFrom = from
	return stream{ctx, s}, nil
}

type stream struct {
	ctx context.Context
	*source
}

func (s stream) Close() {}

func (s stream) Next() (Event[thing], error) {
	select {
	case event := <-s.events:
		return event, nil
	case err := <-s.ends:
		return Event[thing]{}, err
	case <-s.ctx.Done():
		return Event[thing]{}, s.ctx.Err()
	}
}

// quietly writes a thing, or deletes it if colour is empty, and tells no watcher.
func (s *source) quietly(name, colour string) Event[thing] {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version++
	version, old := strconv.Itoa(s.version), s.things[name]
	if colour == "" {
		delete(s.things, name)
		return Event[thing]{Deleted, old, version}
	}
	made := &metav1.ObjectMeta{Name: name, ResourceVersion: version, UID: types.UID(version), Labels: map[string]string{"colour": colour}}
	s.things[name] = made
	if old == nil {
		return Event[thing]{Added, made, version}
	}
	made.UID = old.UID
	return Event[thing]{Modified, made, version}
}

func (s *source) write(name, colour string) { s.events <- s.quietly(name, colour) }

func start(t *testing.T) (*source, *Factory, *Informer[thing]) {
	s := &source{things: map[string]thing{}, events: make(chan Event[thing]), ends: make(chan error)}
	s.quietly("a", "red")
	f := &Factory{Log: slog.New(slog.DiscardHandler)}
	i := For(f, "things", s)
	f.Start(t.Context())
	if err := f.WaitForSync(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s, f, i
}

type diary struct {
	mu    sync.Mutex
	lines []string
}

func (d *diary) note(change Change[thing]) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lines = append(d.lines, fmt.Sprint(change.Type, " ", change.Object.Name, " ", change.Object.Labels["colour"]))
}

func (d *diary) expect(t *testing.T, want ...string) {
	t.Helper()
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Equal(d.lines, want) {
		t.Fatalf("the handler was told %q, want %q", d.lines, want)
	}
	d.lines = nil
}

func TestHandlersShareOneListAndOneWatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, f, _ := start(t)
		diaries := make([]diary, 20)
		for n := range diaries {
			For(f, "things", s).Handle(Handler[thing]{OnChange: diaries[n].note})
		}
		s.write("b", "blue")
		s.write("a", "green")
		s.write("b", "")
		for n := range diaries {
			diaries[n].expect(t, "ADDED a red", "ADDED b blue", "MODIFIED a green", "DELETED b blue")
		}
		if s.lists != 1 || s.watches != 1 {
			t.Errorf("%d lists and %d watches, want one of each", s.lists, s.watches)
		}
	})
}

func TestInterestMakesObjectsComeAndGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _, i := start(t)
		var d diary
		remove := i.Handle(Handler[thing]{OnChange: d.note, Wants: func(o thing) bool { return o.Labels["colour"] == "blue" }})
		for _, colour := range []string{"green", "blue", "blue", "red", ""} {
			s.write("a", colour)
		}
		d.expect(t, "ADDED a blue", "MODIFIED a blue", "DELETED a blue")
		remove()
		s.write("c", "blue")
		d.expect(t)
	})
}

func TestResyncRepeatsTheCache(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _, i := start(t)
		var d diary
		i.Handle(Handler[thing]{OnChange: d.note, Resync: time.Minute})
		time.Sleep(time.Minute - 1)
		d.expect(t, "ADDED a red")
		time.Sleep(time.Minute + 1)
		d.expect(t, "RESYNCED a red", "RESYNCED a red")
		if s.lists != 1 {
			t.Errorf("%d lists, want 1", s.lists)
		}
	})
}

func TestRelistReportsWhatTheLostWatchMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _, i := start(t)
		s.write("b", "blue")
		s.write("c", "cyan")
		s.write("same", "grey")
		synctest.Wait()
		var d diary
		i.Handle(Handler[thing]{OnChange: d.note})
		d.expect(t, "ADDED a red", "ADDED b blue", "ADDED c cyan", "ADDED same grey")

		s.quietly("a", "")
		s.quietly("b", "")
		s.quietly("b", "black")
		s.down = true
		s.ends <- errors.New("too old")
		time.Sleep(time.Minute)
		d.expect(t)
		s.mu.Lock()
		if s.down = false; s.lists > 20 {
			t.Errorf("%d lists in a minute: no backoff", s.lists)
		}
		s.mu.Unlock()
		time.Sleep(longestRetry)
		d.expect(t, "DELETED a red", "DELETED b blue", "ADDED b black")
		if _, found := i.Get(Key{Name: "a"}); found || len(i.List()) != 3 {
			t.Errorf("the cache holds %v", i.List())
		}
	})
}

func TestWatchThatEndsCleanlyResumesFromItsBookmark(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _, _ := start(t)
		s.events <- Event[thing]{Type: Bookmark, ResourceVersion: "77"}
		s.ends <- io.EOF
		synctest.Wait()
		if s.lists != 1 || s.watches != 2 || s.watchedFrom != "77" {
			t.Errorf("%d lists, %d watches, the last from %s", s.lists, s.watches, s.watchedFrom)
		}
	})
}

func TestSlowOrPanickingHandlerHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _, i := start(t)
		stuck, slowSaw, quickSaw := make(chan struct{}), map[string]string{}, 0
		i.Handle(Handler[thing]{OnChange: func(Change[thing]) { panic("oops") }, Wants: func(o thing) bool { return o.Name == "a" }})
		i.Handle(Handler[thing]{OnChange: func(change Change[thing]) {
			<-stuck
			if _, known := slowSaw[change.Object.Name]; known == (change.Type == Added) {
				t.Errorf("%s %s does not follow from what came before", change.Type, change.Object.Name)
			}
			if slowSaw[change.Object.Name] = change.Object.ResourceVersion; change.Type == Deleted {
				delete(slowSaw, change.Object.Name)
			}
		}})
		i.Handle(Handler[thing]{OnChange: func(Change[thing]) { quickSaw++ }})

		const writes = 5 * backlogLimit
		random := rand.New(rand.NewPCG(1, 2))
		for range writes {
			name, colour := strconv.Itoa(random.IntN(10)), "red"
			if s.things[name] != nil && random.IntN(3) == 0 {
				colour = ""
			}
			s.write(name, colour)
			synctest.Wait()
		}
		if quickSaw != 1+writes {
			t.Errorf("the quick handler saw %d changes, want %d", quickSaw, 1+writes)
		}
		if backlog := len(i.listeners[1].backlog); backlog >= backlogLimit {
			t.Errorf("the slow handler's backlog is %d", backlog)
		}
		close(stuck)
		synctest.Wait()
		want := map[string]string{}
		for name, o := range s.things {
			want[name] = o.ResourceVersion
		}
		if !maps.Equal(slowSaw, want) {
			t.Errorf("the slow handler ended with %v, want %v", slowSaw, want)
		}
	})
}
