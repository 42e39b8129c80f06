package app

func (a *App) routeMetrics() error { return nil }
