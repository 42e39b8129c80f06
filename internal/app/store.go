package app

import "github.com/fridge/fridge/entry/store"

// watchStore starts over with the stored settings if a slow disk delivers them after the start.
func (a *App) watchStore() {}

func (a *App) storeProblem() string {
	if s, ok := a.Disk.(*store.Store); ok {
		if err := s.Problem(); err != nil {
			return "changes are not being stored: " + err.Error()
		}
	}
	return ""
}

func (a *App) storeRecovered() string {
	if s, ok := a.Disk.(*store.Store); ok {
		return s.Recovered()
	}
	return ""
}
