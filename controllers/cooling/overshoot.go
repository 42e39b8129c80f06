package cooling

import (
	"time"

	"github.com/fridge/fridge/api"
)

const (
	// After a stop, air drifts on for up to 20 minutes and contents for up to 80.
	airPatience      = 45 * time.Minute
	contentsPatience = 2 * time.Hour
	// recovering is the progress back towards the band that earns more patience: two steps of a probe.
	recovering = 0.125
	// smoothing keeps a probe's noise from passing for progress.
	smoothing = 5 * time.Minute
	// farOut is how far outside the band is too far to be an overshoot, in kelvin.
	farOut = 3
)

// run follows the last run of the compressor or the heater, and the overshoot after
// it. Answering that overshoot with the opposite load would make the two chase each other.
type run struct {
	role     api.Role
	setpoint float64
	// smooth is the temperature without its noise, as of noted.
	smooth float64
	noted  time.Duration
	// mark is the farthest that it has gone, or the best that it has since recovered to.
	mark float64
	// since is when the run ended, or the overshoot last shrank.
	since time.Duration
	// overshot is true from when the temperature leaves the band until it is well back inside.
	overshot bool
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
	temperature := *s.temperature
	for _, role := range []api.Role{api.Compressor, api.Heater} {
		if s.running(role) {
			// A new setpoint counts from when the load is wanted for it, not while it finishes its shortest run.
			setpoint := r.setpoint
			if s.asked(role) && (role == api.Compressor) == (temperature > s.setpoint()) || role != r.role {
				setpoint = s.setpoint()
			}
			*r = run{role: role, setpoint: setpoint, smooth: temperature, noted: s.now, mark: temperature, since: s.now}
			return
		}
	}
	r.smooth += (temperature - r.smooth) * min(1, (s.now-r.noted).Seconds()/smoothing.Seconds())
	r.noted = s.now
	past, halfBand := (r.smooth-s.setpoint())*r.direction(), s.differential()/2
	r.overshot = (temperature-s.setpoint())*r.direction() >= halfBand || r.overshot && past > halfBand/2
	switch further := (r.smooth - r.mark) * r.direction(); {
	case further > 0:
		r.mark = r.smooth
	case further <= -recovering && past > 0 && r.patience(s) > 0:
		r.mark, r.since = r.smooth, s.now
	}
}

// patience is how much longer the opposite load should wait.
func (r run) patience(s situation) time.Duration {
	if r.role == "" || s.thermostat.Spec.Mode != api.ModeAuto {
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
