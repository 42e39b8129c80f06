package app

func (a *App) routeBackup() error { return nil }
