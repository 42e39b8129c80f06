package app

import (
	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry"
	"github.com/fridge/fridge/internal/admission"
	"github.com/fridge/fridge/internal/rules"
)

type alarmParts struct{}

// alarmKinds are Profile, Defrost and Alarm. The progress of the first two changes
// too often for the disk, so their controllers keep checkpoints instead.
func (a *App) alarmKinds() []entry.Kind {
	return []entry.Kind{
		{Resource: api.Profiles.Resource, Keep: func(api.Object) entry.Keep { return entry.KeepSpec }},
		{Resource: api.Defrosts.Resource},
		{Resource: api.Alarms.Resource, Keep: func(api.Object) entry.Keep { return entry.KeepSpec | entry.KeepStatus }},
	}
}

func (a *App) alarmRules() []admission.Func {
	return []admission.Func{rules.Profiles(a.Fridges), rules.Defrosts, rules.Alarms(a.Clock)}
}

func (a *App) alarmControllers() []builtin { return nil }
