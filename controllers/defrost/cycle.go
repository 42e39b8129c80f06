package defrost

import (
	"time"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/internal/config"
)

// tally is the checkpoint: what has gone by since the last defrost began. A defrost
// that a restart cuts short is not repeated, so that a failing supply cannot keep the cold off.
type tally struct {
	Elapsed, CompressorRan time.Duration
	LastEnded              time.Time
}

// situation is what the caches say.
type situation struct {
	now     time.Duration // uptime
	fridge  *api.Fridge
	request int64
	mayCool bool
	running bool
	// coil is nil without a reading from the evaporator.
	coil *float64
}

// cycle is one fridge's way through the phases.
type cycle struct {
	tally
	settings *config.Defrost

	phase api.DefrostPhase
	// began is the uptime at which the phase did, and why is what started the defrost.
	began    time.Duration
	why      string
	count    int64
	answered int64
	last     situation
}

// step brings the cycle up to a situation.
func (c *cycle) step(s situation) {
	if passed := s.now - c.last.now; c.last.mayCool {
		c.Elapsed += passed
		if c.last.running {
			c.CompressorRan += passed
		}
	}
	asked := s.request != c.answered && s.request != 0
	c.last, c.answered = s, s.request
	switch why := c.due(asked); {
	case !s.mayCool:
		c.phase = api.DefrostIdle
	case c.phase == api.DefrostIdle && why != "":
		c.phase, c.began, c.why = api.DefrostMelting, s.now, why
		c.Elapsed, c.CompressorRan = 0, 0
		c.count++
	}
	for c.phase != api.DefrostIdle && c.over(s) {
		c.phase, c.began = next[c.phase], s.now
	}
}

var next = map[api.DefrostPhase]api.DefrostPhase{
	api.DefrostMelting: api.DefrostDripping, api.DefrostDripping: api.DefrostFanDelay, api.DefrostFanDelay: api.DefrostIdle,
}

func (c *cycle) due(asked bool) string {
	switch every, hours := c.settings.Every, c.settings.CompressorHours; {
	case asked:
		return "on request"
	case every > 0 && c.Elapsed >= every:
		return "by the interval"
	case hours > 0 && c.CompressorRan >= hours:
		return "by the compressor's hours"
	}
	return ""
}

func (c *cycle) over(s situation) bool {
	melted := c.phase == api.DefrostMelting && s.coil != nil && *s.coil >= c.settings.EndTemperature
	return melted || s.now-c.began >= c.longest()
}

// longest is how long the present phase can last.
func (c *cycle) longest() time.Duration {
	switch {
	case c.phase == api.DefrostMelting:
		return c.settings.MaxDuration
	case c.phase == api.DefrostDripping:
		return c.settings.Drip
	case c.phase == api.DefrostFanDelay && c.last.fridge.Has(api.Fan):
		return c.settings.FanDelay
	}
	return 0
}

// left is the time until the phase or the interval runs out, or zero if there is no telling.
func (c *cycle) left() time.Duration {
	switch {
	case c.phase != api.DefrostIdle:
		return c.began + c.longest() - c.last.now
	case c.last.mayCool && c.settings.Every > 0:
		return c.settings.Every - c.Elapsed
	}
	return 0
}

func (c *cycle) reason() string {
	switch {
	case c.phase == api.DefrostMelting:
		return "defrosting, " + c.why
	case c.phase == api.DefrostDripping:
		return "letting the coil drip after a defrost"
	case c.phase == api.DefrostFanDelay:
		return "holding the fan after a defrost"
	case !c.last.mayCool:
		return "no defrost unless the mode is cool or auto"
	}
	return "waiting for the next defrost"
}
