package app

import (
	"log/slog"

	"github.com/fridge/fridge/controllers"
)

type webParts struct{}

// traced returns a logger whose records the page can follow.
func (a *App) traced(log *slog.Logger) *slog.Logger { return log }

// crashable returns a controller that the simulator's page can crash.
func (a *App) crashable(controller controllers.Controller) controllers.Controller { return controller }

func (a *App) routePage() error { return nil }
