package sim

import "slices"

// SetDoor moves the door. Only a fridge with a door switch reports it.
func (f *Fridge) SetDoor(open bool) {
	f.doorMu.Lock()
	defer f.doorMu.Unlock()
	f.enter()
	changed := f.doorOpen != open
	f.doorOpen = open
	f.mu.Unlock()
	if changed {
		for _, report := range f.doorWatchers {
			(*report)(open)
		}
	}
}

type doorSwitch struct{ fridge *Fridge }

func (d doorSwitch) Watch(report func(open bool)) (stop func()) {
	f := d.fridge
	f.doorMu.Lock()
	defer f.doorMu.Unlock()
	f.doorWatchers = append(f.doorWatchers, &report)
	report(f.doorOpen) // which changes only under both locks
	return func() {
		f.doorMu.Lock()
		defer f.doorMu.Unlock()
		f.doorWatchers = slices.DeleteFunc(f.doorWatchers, func(w *func(bool)) bool { return w == &report })
	}
}
