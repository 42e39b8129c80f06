package app

type fleetParts struct{}

func (a *App) fleetControllers() []builtin { return nil }

func (a *App) startFleet() error { return nil }
