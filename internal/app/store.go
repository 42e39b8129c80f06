package app

import (
	"context"

	"github.com/fridge/fridge/entry/store"
)

// watchStore starts over with the stored settings if a slow disk delivers them after the start.
func (a *App) watchStore() {
	s, ok := a.Disk.(*store.Store)
	if !ok {
		return
	}
	a.spawn(func(ctx context.Context) {
		select {
		case <-ctx.Done():
		case <-s.Late():
			a.Log.Info("the stored settings can be read now; restarting with them")
			a.Restart(s.Adopt)
		}
	})
}

// storeProblem says why the settings or the history cannot be written, if so.
func (a *App) storeProblem() string {
	if s, ok := a.Disk.(*store.Store); ok {
		if err := s.Problem(); err != nil {
			return "changes are not being stored: " + err.Error()
		}
	}
	if recorder := a.history.Load(); recorder != nil {
		if err := recorder.Problem(); err != nil {
			return "the history is not being stored: " + err.Error()
		}
	}
	return ""
}

// storeRecovered says what happened if this start found the store damaged.
func (a *App) storeRecovered() string {
	if s, ok := a.Disk.(*store.Store); ok {
		return s.Recovered()
	}
	return ""
}
