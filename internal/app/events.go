package app

import (
	"github.com/fridge/fridge/entry"
	"github.com/fridge/fridge/internal/event"
)

type eventParts struct{}

func (a *App) eventKinds() []entry.Kind { return nil }

func (a *App) eventControllers() []builtin { return nil }

// recorder returns where events go, given the log.
func (a *App) recorder(log event.Recorder) event.Recorder { return log }
