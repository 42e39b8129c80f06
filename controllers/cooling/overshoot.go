package cooling

import (
	"time"

	"github.com/fridge/fridge/api"
)

const (
	// After a stop, air drifts on for up to 20 minutes and contents behind a slow coil for hours.
	airDrift, contentsDrift = 30 * time.Minute, 3 * time.Hour
	// From then on the temperature must keep coming back, by progress kelvin in each stall, and never lose setback.
	airStall, contentsStall = 30 * time.Minute, 4 * time.Hour
	progress, setback       = 0.025, 0.1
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
	// reading is the last one, and smooth the temperature without its noise, as of noted.
	reading, smooth float64
	noted           time.Duration
	stopped         time.Duration
	// mark is the best that the temperature has come back to, and since is when.
	mark  float64
	since time.Duration
	// spent is true once it has moved away again, which is no longer the run's doing.
	spent bool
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
			*r = run{role: role, setpoint: setpoint, reading: temperature, smooth: temperature, noted: s.now, stopped: s.now, mark: temperature, since: s.now}
			return
		}
	}
	r.smooth += (r.reading - r.smooth) * min(1, (s.now-r.noted).Seconds()/smoothing.Seconds())
	r.reading, r.noted = temperature, s.now
	past, halfBand := (r.smooth-s.setpoint())*r.direction(), s.differential()/2
	r.overshot = (temperature-s.setpoint())*r.direction() >= halfBand || r.overshot && past > halfBand/2
	drift := contentsDrift
	if s.probe == api.Air {
		drift = airDrift
	}
	switch further := (r.smooth - r.mark) * r.direction(); {
	case s.now < r.stopped+drift, further <= -progress && r.patience(s) > 0:
		r.mark, r.since = r.smooth, s.now
	case further >= setback:
		r.spent = true
	}
}

// patience is how much longer the opposite load should wait.
func (r run) patience(s situation) time.Duration {
	if r.role == "" || r.spent || s.thermostat.Spec.Mode != api.ModeAuto {
		return 0
	}
	halfBand := s.differential() / 2
	movedAway := (r.setpoint-s.setpoint())*r.direction() > halfBand
	if movedAway || (*s.temperature-s.setpoint())*r.direction() > halfBand+farOut {
		return 0
	}
	if s.probe == api.Air {
		return r.since + airStall - s.now
	}
	return r.since + contentsStall - s.now
}
