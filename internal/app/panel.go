package app

import "github.com/fridge/fridge/entry/panel"

func (a *App) startPanel() error {
	options := panel.Options{Entry: a.Entry, Informers: a.Informers, Clock: a.Clock, Speed: a.Speed}
	if a.Hardware != Real {
		options.MoveDoor = func(fridge string, open bool) { a.Sims[fridge].SetDoor(open) }
	}
	a.Panel = panel.New(options)
	return a.Informers.WaitForSync(a.ctx)
}

func (a *App) routePanel() error {
	a.mux.Handle("/fridge", a.Panel.Handler())
	a.mux.Handle("/fridge/", a.Panel.Handler())
	return nil
}
