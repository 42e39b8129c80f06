package app

import (
	"github.com/fridge/fridge/entry"
	"github.com/fridge/fridge/internal/admission"
)

type alarmParts struct{}

func (a *App) alarmKinds() []entry.Kind { return nil }

func (a *App) alarmRules() []admission.Func { return nil }

func (a *App) alarmControllers() []builtin { return nil }
