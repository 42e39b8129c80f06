package cooling

import (
	"math"
	"time"

	"github.com/fridge/fridge/api"
)

const (
	// sameSetpoint is how far the setpoint may move, in kelvin, before what was learned at it is void.
	sameSetpoint = 0.5
	// Food draws extra cold for hours after the air has reached a new setpoint, and for a day if that was crash kelvin off.
	foodSettling, crashSettling = 6 * time.Hour, 24 * time.Hour
	crash                       = 4
	// A cycle longer than longestCycle is more likely a stuck probe than a fridge at work.
	longestCycle = 12 * time.Hour

	leastHours, recentHours, dayHours = 3, 4, 24
	// aboveFreezing is taken off where too cold is worse than too warm, in case the room cools.
	aboveFreezing = 0.1
)

// heldDuty is the share of the time for which the compressor ran while it held a setpoint.
type heldDuty struct {
	Setpoint float64 `json:"setpoint"`
	// Hours is how long the whole cycles that were counted took.
	Hours float64 `json:"hours"`
	// Day and Recent are means over about a day, and over the last hours.
	Day    float64 `json:"day"`
	Recent float64 `json:"recent"`
}

// at returns the duty to run blind at, if it has been learned at that setpoint.
func (h heldDuty) at(setpoint float64) (float64, bool) {
	known := h.Hours >= leastHours && math.Abs(setpoint-h.Setpoint) <= sameSetpoint
	if setpoint > 0 {
		// A load that has just eased, as after warm shopping, must not be replayed.
		return min(h.Day, h.Recent) * (1 - aboveFreezing), known
	}
	return h.Day, known
}

func (h *heldDuty) add(duty, hours float64) {
	h.Hours += hours
	h.Day += (duty - h.Day) * min(1, hours/min(h.Hours, dayHours))
	h.Recent += (duty - h.Recent) * min(1, hours/min(h.Hours, recentHours))
}

// dutyMeter measures the compressor's cycles, from start to start, and counts those that held the setpoint.
type dutyMeter struct {
	held heldDuty
	// reached is when the temperature first came near the setpoint, if arrived says that it has.
	reached time.Duration
	arrived bool
	crashed bool

	noted, began time.Duration
	// net is the compressor's time in this cycle less the heater's, which undid as much.
	net              time.Duration
	cooling, heating bool
	counts           bool
}

func (d *dutyMeter) note(s situation) {
	switch {
	case d.cooling:
		d.net += s.now - d.noted
	case d.heating:
		d.net -= s.now - d.noted
	}
	started := s.running(api.Compressor) && !d.cooling
	d.noted, d.cooling, d.heating = s.now, s.running(api.Compressor), s.running(api.Heater)

	if math.Abs(s.setpoint()-d.held.Setpoint) > sameSetpoint {
		d.held, d.arrived, d.crashed, d.counts = heldDuty{Setpoint: s.setpoint()}, false, false, false
	}
	off := math.Inf(1)
	if s.temperature != nil && s.mayCool() {
		off = math.Abs(*s.temperature - s.setpoint())
		d.crashed = d.crashed || !d.arrived && off > crash
	}
	leeway, settling := s.differential()/2+0.75, time.Duration(0)
	if s.probe == api.Air {
		// The air leaps whenever the door opens.
		leeway, settling = s.differential()/2+5, foodSettling
		if d.crashed {
			settling = crashSettling
		}
	}
	if !d.arrived && off <= s.differential()/2 {
		d.arrived, d.reached = true, s.now
	}
	d.counts = d.counts && off <= leeway

	length := s.now - d.began
	if !started && length < longestCycle {
		return
	}
	// Half a day without the compressor says that none is needed.
	if d.counts && (started || d.net <= 0) && length > 0 {
		d.held.add(max(0, d.net.Seconds()/length.Seconds()), length.Hours())
	}
	d.began, d.net, d.counts = s.now, 0, d.arrived && s.now-d.reached >= settling
}
