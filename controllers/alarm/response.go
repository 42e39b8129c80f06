package alarm

import (
	"time"

	"github.com/fridge/fridge/api"
)

const (
	// A leap is more than a closed fridge changes by in three minutes, in kelvin.
	leap = 1.5
	// bigLeap is more than everyday groceries do to a probe in the contents.
	bigLeap = 4
	// brisk is more than a room changes by in a quarter of an hour.
	brisk = 0.4
	// pushingGap between air and contents is enough to move the contents.
	pushingGap = 3
	// Contents at a wideGap from the air have no excuse for standing still.
	wideGap = 6
	// runEnds is the pause after which a load must prove itself afresh.
	runEnds = 15 * time.Minute
)

// response follows how one probe answers one load. A fridge that struggles in a heat wave
// answered when the run began, and drifts slowly. A probe that has fallen out leapt, or never answered.
type response struct {
	Last *float64
	// Running is true through a run, which began at the level Start, Excess from the setpoint.
	Running       bool
	Start, Excess float64
	Idle          time.Duration
	// Proven is true once the probe has answered in this run, and Leap is the size of a leap since.
	Proven bool
	Leap   float64
	// Peak and Low are the extremes since the last answer, and Pushed is how long the load has worked since.
	Peak, Low float64
	Pushed    time.Duration
	// Strained is true once the compressor has worked for an hour without an answer.
	Strained bool
}

// verdict is what a response says of its load and probe.
type verdict int

const (
	answering verdict = iota
	// losing means that the load did work, and the temperature now gets away from it.
	losing
	// silent means no answer, which may still be a struggle.
	silent
	// elsewhere means that the probe is not where the load acts, or the load is dead.
	elsewhere
)

// follow takes in a reading, and reports whether it is an answer to the load.
func (r *response) follow(s *situation, t trial) (answered bool) {
	if r.Last != nil && t.level-*r.Last >= leap && t.fell == 0 {
		t.leapt = max(t.leapt, t.level-*r.Last) // perhaps across a restart
	}
	r.Last = &t.level
	r.Strained = r.Strained || t.side == warm && r.Leap == 0 && r.Pushed >= time.Hour
	if t.leapt >= leap {
		r.Peak, r.Pushed = t.level, 0
		// A fridge that struggles is in a room far warmer than itself, so a small leap is groceries.
		if !r.Strained || t.leapt >= bigLeap {
			r.Leap = max(r.Leap, t.leapt)
		}
	}
	if t.pushed && !r.Running {
		r.Running, r.Start, r.Excess, r.Low = true, t.level, t.excess, t.level
	}
	if r.Peak = max(r.Peak, t.level); !r.Running && r.Leap == 0 {
		r.Peak = t.level
	}
	r.Low = min(r.Low, t.level)
	if t.pushed {
		r.Pushed += s.passed
	}
	if r.Idle += s.passed; t.wanted {
		r.Idle = 0
	} else if r.Leap == 0 {
		r.Pushed = 0
	}
	if r.Idle >= runEnds {
		r.Running, r.Proven, r.Strained = false, false, false
	}
	need, _ := r.terms(s, t)
	if answered = r.Peak-t.level >= need; answered {
		// Air falls by itself when a door has closed. A heater, once proven, is left on, so a room's drift must not do.
		proof := (!t.disturbed || r.Start-t.level >= need) && (t.side == warm || t.fell >= brisk)
		r.Proven = r.Running && (r.Proven || proof)
		r.Leap, r.Peak, r.Low, r.Pushed, r.Strained = 0, t.level, t.level, 0, false
	}
	return answered
}

// terms are how far the probe must move, and within how much of the load's work.
func (r *response) terms(s *situation, t trial) (kelvin float64, within time.Duration) {
	// A room can drift by 1 K an hour, so after a leap an answer has to be faster than that.
	const fasterThanARoom = 1.2
	nearFreezing := t.side == warm && s.setting.Setpoint > 0 && s.setting.Setpoint <= 8
	switch {
	case t.coarse:
		return 0.3, 3 * time.Hour
	case t.probe == api.Air && r.Leap > 0:
		return 0.75, 30 * time.Minute
	case t.probe == api.Air && t.side == warm:
		return 1, 30 * time.Minute
	case t.probe == api.Air:
		return 0.5, time.Hour
	case r.Leap >= bigLeap && t.gap >= wideGap:
		return t.gap / 12, time.Hour // a full keg closes a sixth of its gap in an hour
	case r.Leap >= bigLeap && nearFreezing && t.gap == 0:
		return 0.75 * fasterThanARoom, 45 * time.Minute
	case r.Leap >= bigLeap/2 && t.side == cold:
		return fasterThanARoom, time.Hour
	case r.Leap >= bigLeap:
		return 2 * fasterThanARoom, 2 * time.Hour
	}
	return 0.3, 2 * time.Hour
}

func (r *response) judge(s *situation, t trial) verdict {
	const (
		// lostGround is how far a proven load must have been beaten back, in kelvin.
		lostGround = 3
		// A struggle creeps away from the setpoint. It does not begin farOff.
		farOff = 4
		// creeping is a fall too slow to be an answer, but too much to be none.
		creeping = 0.25
		// A door or a defrost lifts the air of a fridge that works flat out. A busy door is an excuse for so long only.
		disturbedFor = 4 * time.Hour
		// Behind a heavy coil, the contents stay a little warm for hours after a defrost.
		lagKelvinHours = 6
	)
	_, within := r.terms(s, t)
	switch {
	case !t.pushed || t.excess <= 0.5 || r.Pushed < within:
		return answering
	case r.Leap > 0 || t.gap >= wideGap:
		return elsewhere
	case !r.Proven && r.Excess >= farOff:
		return elsewhere
	case r.Peak-t.level >= creeping || r.Pushed < time.Hour || t.excess <= s.halfBand(t.probe)+0.25:
		return answering
	case t.disturbed && t.probe == api.Air && r.Pushed < disturbedFor:
		return answering
	case t.side == warm && t.probe == api.Contents && t.excess*r.Pushed.Hours() < lagKelvinHours:
		return answering
	case !r.Proven:
		return silent
	case t.level-r.Low >= lostGround && t.excess >= lostGround && r.Pushed >= 2*within:
		return losing
	}
	return answering
}
