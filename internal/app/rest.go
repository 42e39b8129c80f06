package app

type restParts struct{}

func (a *App) restControllers() []builtin { return nil }

func (a *App) routeREST() error { return nil }
