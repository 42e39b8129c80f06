package cooling

import (
	"time"

	"github.com/fridge/fridge/api"
)

const (
	// Slow contents would keep a load on until the air froze or cooked what stands near the coil or the heater.
	airReach   = 10
	freezeMark = -1
	// coast is how far the air drifts on after a stop, and restart how far it must come back, in kelvin.
	coast   = 1.5
	restart = 1.5
	// Air that is falling fast drifts on as far as it fell in the last fallMemory, times fallAhead.
	fallMemory  = time.Minute
	fallAhead   = 3
	pulseMargin = 0.3
)

// airBounds are 10 K from the setpoint, and no lower than −1 °C for a setpoint above freezing.
func airBounds(setpoint float64) (floor, ceiling float64) {
	if setpoint > 0 {
		return max(setpoint-airReach, freezeMark), setpoint + airReach
	}
	return setpoint - airReach, setpoint + airReach
}

// boundAir keeps the air within its bounds.
func boundAir(s situation, fall airFall, d decision) decision {
	if s.air == nil {
		return d
	}
	floor, ceiling := airBounds(s.setpoint())
	// Near freezing there is less room than the coast needs, and the setpoint must still be reachable.
	stopCold, stopHot := floor+max(min(coast, (s.setpoint()-floor)/2), fall.coast()), ceiling-coast
	if !s.asked(api.Compressor) {
		// A start commits to a shortest run, but nothing may keep it from air that is too warm.
		stopCold = max(stopCold+restart, min(floor+fall.pulse+pulseMargin, s.setpoint()+s.differential()/2))
	}
	if !s.asked(api.Heater) {
		stopHot -= restart
	}
	switch {
	case d.compressor && *s.air <= stopCold:
		d.compressor, d.reason = false, "keeping the air above "+s.format(floor)
	case d.heater && *s.air >= stopHot:
		d.heater, d.reason = false, "keeping the air below "+s.format(ceiling)
	}
	return d
}

// airFall measures how hard the compressor hits the air, which in a small fridge is harder than the margins allow for.
type airFall struct {
	// trail follows the reading by fallMemory.
	reading, trail float64
	noted          time.Duration
	// pulse is how far a shortest run takes the air down, in kelvin.
	pulse float64

	// from is the air at the last start, and short is true once that run has ended at its shortest.
	running, short bool
	from, lowest   float64
	started        time.Duration
}

func (f *airFall) coast() float64 { return fallAhead * (f.trail - f.reading) }

func (f *airFall) note(s situation) {
	if s.air == nil {
		*f = airFall{pulse: f.pulse}
		return
	}
	if f.noted == 0 {
		f.reading, f.trail = *s.air, *s.air
	}
	f.trail += (f.reading - f.trail) * min(1, (s.now-f.noted).Seconds()/fallMemory.Seconds())
	f.reading, f.noted, f.lowest = *s.air, s.now, min(f.lowest, *s.air)

	switch running := s.running(api.Compressor); {
	case running && !f.running:
		f.running, f.short, f.from, f.lowest, f.started = true, false, f.reading, f.reading, s.now
	case !running && f.running:
		f.running, f.short = false, s.now-f.started <= s.fridge.Spec.Compressor.MinOn.Duration.Duration+fallMemory
		// A longer run can only show that a shortest one does less.
		f.pulse = min(f.pulse, f.from-f.lowest)
	}
	if f.short {
		f.pulse = f.from - f.lowest
	}
}
