package app

import (
	"context"

	"github.com/fridge/fridge/internal/config"
	"github.com/fridge/fridge/internal/server"
)

type serveParts struct{ server *server.Server }

func (a *App) serveHTTP() error {
	a.server = server.New(server.Options{
		Handler: a.mux, Secrets: a.secrets, AlwaysAuthenticate: a.Config.HTTP.Auth == config.AuthAlways,
		Health: a.Manager.Health, Ready: a.Informers.Synced, Log: a.Log,
	})
	a.spawn(func(ctx context.Context) { a.server.Serve(ctx, server.Listener{Address: a.Config.HTTP.Listen}) })
	return nil
}
