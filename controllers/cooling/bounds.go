package cooling

import "github.com/fridge/fridge/api"

const (
	// Slow contents would keep a load on until the air froze or cooked what stands near the coil or the heater.
	airReach   = 10
	freezeMark = -1
	// coast is how far the air drifts on after a stop, and restart how far it must come back, in kelvin.
	coast   = 1.5
	restart = 1.5
)

// airBounds are 10 K from the setpoint, and no lower than −1 °C for a setpoint above freezing.
func airBounds(setpoint float64) (floor, ceiling float64) {
	if setpoint > 0 {
		return max(setpoint-airReach, freezeMark), setpoint + airReach
	}
	return setpoint - airReach, setpoint + airReach
}

// boundAir keeps the air within its bounds.
func boundAir(s situation, d decision) decision {
	if s.air == nil {
		return d
	}
	floor, ceiling := airBounds(s.setpoint())
	// Near freezing there is less room than the coast needs, and the setpoint must still be reachable.
	stopCold, stopHot := floor+min(coast, (s.setpoint()-floor)/2), ceiling-coast
	if !s.asked(api.Compressor) {
		stopCold += restart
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
