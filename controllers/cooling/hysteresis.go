package cooling

import (
	"time"

	"github.com/fridge/fridge/api"
)

// hysteresis starts at one edge of the band and stops at the other. With both heat
// and cold it stops at the setpoint, since the far edge is where the other starts.
func hysteresis(s situation, m *memory) decision {
	temperature, setpoint := *s.temperature, s.setpoint()
	low, high := setpoint-s.differential()/2, setpoint+s.differential()/2
	coolTo, heatTo, content := low, high, "cold enough"
	switch {
	case s.mayCool() && s.mayHeat():
		coolTo, heatTo, content = setpoint, setpoint, "close to the setpoint"
	case s.mayHeat():
		content = "warm enough"
	}

	var d decision
	switch {
	case s.mayCool() && (temperature >= high || s.asked(api.Compressor) && temperature > coolTo):
		d = decision{compressor: true, reason: "cooling to " + s.format(coolTo)}
	case s.mayHeat() && (temperature <= low || s.asked(api.Heater) && temperature < heatTo):
		d = decision{heater: true, reason: "heating to " + s.format(heatTo)}
	default:
		return decision{reason: content}
	}
	if wait := m.lastRun.patience(s, d); wait > 0 {
		return decision{reason: "letting the " + string(m.lastRun.role) + "'s overshoot pass", again: wait}
	}
	return d
}

const (
	// After a stop, air drifts on for up to 20 minutes and contents for up to 80.
	airPatience      = 45 * time.Minute
	contentsPatience = 2 * time.Hour
	// recovering is the progress back towards the band that earns more patience: two steps of a probe.
	recovering = 0.125
	// farOut is how far outside the band is too far to be an overshoot, in kelvin.
	farOut = 3
)

// run follows the last run of the compressor or the heater, and the overshoot after
// it. Answering that overshoot with the opposite load would make the two chase each other.
type run struct {
	role     api.Role
	setpoint float64
	// mark is the farthest that the temperature has gone, or the best that it has since recovered to.
	mark float64
	// since is when the run ended, or the overshoot last shrank.
	since time.Duration
}

// direction is the sign of what the run did to the temperature.
func (r run) direction() float64 {
	if r.role == api.Compressor {
		return -1
	}
	return 1
}

func (r *run) note(s situation) {
	if s.temperature == nil {
		return
	}
	for _, role := range []api.Role{api.Compressor, api.Heater} {
		if s.running(role) {
			// A new setpoint counts from when the load is wanted for it, not while it finishes its shortest run.
			setpoint := r.setpoint
			if s.asked(role) && (role == api.Compressor) == (*s.temperature > s.setpoint()) || role != r.role {
				setpoint = s.setpoint()
			}
			*r = run{role: role, setpoint: setpoint, mark: *s.temperature, since: s.now}
			return
		}
	}
	switch further := (*s.temperature - r.mark) * r.direction(); {
	case further > 0:
		r.mark = *s.temperature
	case further <= -recovering && (*s.temperature-s.setpoint())*r.direction() > 0:
		r.mark, r.since = *s.temperature, s.now
	}
}

// patience is how much longer a decision should wait, if it would undo the last run.
func (r run) patience(s situation, d decision) time.Duration {
	reversal := r.role == api.Compressor && d.heater || r.role == api.Heater && d.compressor
	if !reversal || s.thermostat.Spec.Mode != api.ModeAuto {
		return 0
	}
	halfBand := s.differential() / 2
	movedAway := (r.setpoint-s.setpoint())*r.direction() > halfBand
	if movedAway || (*s.temperature-s.setpoint())*r.direction() > halfBand+farOut {
		return 0
	}
	if s.probe == api.Air {
		return r.since + airPatience - s.now
	}
	return r.since + contentsPatience - s.now
}
