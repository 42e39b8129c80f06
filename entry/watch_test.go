package entry_test

import (
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry"
	"github.com/fridge/fridge/informer"
)

func (f fixture) watch(after api.Object) *entry.Watcher {
	watcher, err := f.Watch(api.Thermostats.Resource, versionOf(after))
	check(f.t, err)
	f.t.Cleanup(watcher.Close)
	return watcher
}

func TestHowFarBackAWatchResumes(t *testing.T) {
	f := start(t, entry.Options{}, 0)
	first, second := f.add("kitchen"), f.report("second")
	for i := range 512 {
		f.report(fmt.Sprint(i))
	}
	if event, err := f.watch(second).Poll(); err != nil || event.Object.(*api.Thermostat).Status.Reason != "0" {
		t.Errorf("got %+v, %v", event, err)
	}
	for _, version := range []uint64{versionOf(first), versionOf(f.get()) + 1} {
		if _, err := f.Watch(api.Thermostats.Resource, version); !apierrors.IsResourceExpired(err) {
			t.Errorf("from %d: %v", version, err)
		}
	}
}

func TestASlowWatcherMissesNothingUntilItIsDropped(t *testing.T) {
	f := start(t, entry.Options{}, 0)
	first := f.add("kitchen")
	slow, stalled := f.watch(first), f.watch(first)
	for round := range 4 {
		for i := range 2000 {
			f.report(fmt.Sprint(round, i))
		}
		for i := range 2000 {
			if event, err := slow.Poll(); err != nil || event.Object.(*api.Thermostat).Status.Reason != fmt.Sprint(round, i) {
				t.Fatalf("event %d of round %d is %+v, %v", i, round, event, err)
			}
		}
	}
	if event, err := slow.Poll(); event != nil || err != nil {
		t.Errorf("one more: %+v, %v", event, err)
	}
	if _, err := stalled.Poll(); !apierrors.IsResourceExpired(err) {
		t.Errorf("the stalled watcher got %v", err)
	}
}

func TestAFloodOfOneKindLeavesAnothersHistory(t *testing.T) {
	f := start(t, entry.Options{}, 0)
	check(t, f.Register(entry.Kind{Resource: api.Doors.Resource}))
	first := f.add("kitchen")
	f.set(2)
	for i := range 40 {
		door := &api.Door{}
		door.Name, door.Annotations = fmt.Sprint("d", i), map[string]string{"filler": strings.Repeat("x", 200<<10)}
		_, err := f.Client(person).Create(t.Context(), api.Doors.Resource, door)
		check(t, err)
	}
	if _, err := f.Watch(api.Doors.Resource, versionOf(first)); !apierrors.IsResourceExpired(err) {
		t.Errorf("8 MB of events were all kept: %v", err)
	}
	if event, err := f.watch(first).Poll(); event == nil {
		t.Errorf("the thermostat's event is gone: %v", err)
	}
}

func TestUnregister(t *testing.T) {
	d, told, deleted := newDisk(), 0, 0
	f := start(t, entry.Options{Disk: d, Committed: func(_ entry.Write, _, next api.Object) {
		if next == nil {
			deleted++
		}
	}}, entry.KeepSpec)
	f.OnKinds(func() { told++ })
	watcher := f.watch(f.add("kitchen"))
	check(t, f.Unregister(api.Thermostats.Resource))
	if event, err := watcher.Poll(); err != nil || event.Type != informer.Deleted {
		t.Errorf("got %+v, %v", event, err)
	}
	_, polled := watcher.Poll()
	_, created := f.as(person).Create(t.Context(), named("late"))
	if !apierrors.IsNotFound(polled) || !apierrors.IsNotFound(created) || len(d.Records("objects/")) != 0 || len(f.Kinds()) != 0 || told != 1 || deleted != 1 {
		t.Errorf("poll %v, create %v, disk %v, told %d, deleted %d", polled, created, d.records, told, deleted)
	}
}
