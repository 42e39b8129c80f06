package app

type historyParts struct{}

func (a *App) startHistory() error { return nil }

func (a *App) routeHistory() error { return nil }
