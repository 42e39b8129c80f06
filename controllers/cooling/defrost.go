package cooling

import (
	"time"

	"github.com/fridge/fridge/api"
)

// handover is how long past its time a phase stands, so that nothing starts just before the next one is announced.
const handover = 30 * time.Second

// phase is a stage of a defrost, and the uptime at which it was first seen.
type phase struct {
	name  api.DefrostPhase
	count int64
	since time.Duration
}

// defrost carries out the phase of the moment. It times the phase itself, so that the cold comes back if the defrost controller hangs.
func (o *overrides) defrost(s situation, d decision) decision {
	key := api.KeyOf(s.fridge)
	defrost, found := o.defrosts.Get(key)
	if !found || !defrost.Status.Busy() || defrost.Status.LapsesAfter == nil {
		return d
	}
	status, seen := defrost.Status, o.phases[key]
	if seen.name != status.Phase || seen.count != status.Count {
		seen = phase{status.Phase, status.Count, s.now}
		o.phases[key] = seen
	}
	left := seen.since + status.LapsesAfter.Duration.Duration - s.now
	if left+handover <= 0 || !s.mayCool() {
		return d
	}
	d.within(left + handover)
	if status.Phase == api.DefrostFanDelay {
		d.fan = false
		return d
	}
	// With no heater it is the air that melts the frost, so the fan helps.
	offCycle := status.Phase == api.DefrostMelting && !status.Heater
	return decision{defrosting: true, defrost: status.Heater, fan: d.fan && offCycle, reason: status.Reason, lapses: left, again: d.again}
}
