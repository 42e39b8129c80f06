package cooling

import "github.com/fridge/fridge/api"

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

	d := decision{reason: content}
	switch {
	case s.mayCool() && (temperature >= high || s.asked(api.Compressor) && temperature > coolTo):
		d = decision{compressor: true, reason: "cooling to " + s.format(coolTo)}
	case s.mayHeat() && (temperature <= low || s.asked(api.Heater) && temperature < heatTo):
		d = decision{heater: true, reason: "heating to " + s.format(heatTo)}
	}
	last := m.lastRun
	repeats := last.role == api.Compressor && d.compressor || last.role == api.Heater && d.heater
	if wait := last.patience(s); wait > 0 && !repeats && (last.overshot || d.compressor || d.heater) {
		return decision{reason: "letting the " + string(last.role) + "'s overshoot pass", again: wait}
	}
	return d
}
