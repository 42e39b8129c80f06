package entry_test

import (
	"context"
	"maps"
	"strings"
	"testing"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry"
)

// disk counts the writes that wear a card.
type disk struct {
	records   map[string][]byte
	now, late int
}

func newDisk() *disk { return &disk{records: map[string][]byte{}} }

func (d *disk) Get(key string) ([]byte, bool) { return d.records[key], d.records[key] != nil }
func (d *disk) Put(key string, value []byte)  { d.records[key], d.now = value, d.now+1 }
func (d *disk) Delete(key string)             { delete(d.records, key) }
func (d *disk) Sync(context.Context) error    { return nil }

func (d *disk) PutLater(key string, value []byte) { d.records[key], d.late = value, d.late+1 }

func (d *disk) Records(prefix string) map[string][]byte {
	found := maps.Clone(d.records)
	maps.DeleteFunc(found, func(key string, _ []byte) bool { return !strings.HasPrefix(key, prefix) })
	return found
}

func TestWhatOutlastsARestart(t *testing.T) {
	for _, c := range []struct {
		keep      entry.Keep
		now, late int
		reason    string
	}{
		{entry.KeepSpec, 1, 0, ""},
		{entry.KeepSpec | entry.KeepStatus, 2, 0, "observed"},
		{entry.KeepSpec | entry.KeepStatusLazily, 1, 1, "observed"},
	} {
		d := newDisk()
		f := start(t, entry.Options{Disk: d}, c.keep)
		f.add("kitchen")
		d.now = 0
		f.set(2)
		f.set(2)
		last := f.report("observed")
		if d.now != c.now || d.late != c.late {
			t.Errorf("keep %b: %d writes at once and %d later", c.keep, d.now, d.late)
		}
		got := start(t, entry.Options{Disk: d}, c.keep).get()
		if got.Spec.Setpoint != 2 || got.Status.Reason != c.reason || got.UID != last.UID || got.Generation != 2 || versionOf(got) <= versionOf(last) {
			t.Errorf("keep %b: %+v came back as %+v", c.keep, last, got)
		}
	}
}

func TestWhatDoesNot(t *testing.T) {
	for keep, want := range map[entry.Keep]int{0: 0, entry.KeepSpec: 1, entry.KeepSpec | entry.KeepDeleted: 2} {
		d := newDisk()
		f := start(t, entry.Options{Disk: d}, keep)
		f.add("cellar")
		last := f.add("kitchen")
		check(t, f.as(person).Delete(t.Context(), kitchen))
		d.Put("objects/thermostats.fridge.internal/default/garbled", []byte("{"))
		f = start(t, entry.Options{Disk: d}, keep)
		if all, version, _ := f.List(api.Thermostats.Resource); len(all) != want || version <= versionOf(last) {
			t.Errorf("keep %b: %d objects came back, at version %d", keep, len(all), version)
		}
		if _, err := f.Watch(api.Thermostats.Resource, versionOf(last)); err == nil {
			t.Errorf("keep %b: a watch resumed from before the restart", keep)
		}
	}
}
