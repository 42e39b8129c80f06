package cooling

import (
	"time"

	"github.com/fridge/fridge/api"
)

// memory is the little that a decision needs of the past. All its times are uptimes.
type memory struct {
	thermostat *api.Thermostat

	compressorOn    bool
	compressorSince time.Duration

	doorOpen  bool
	doorSince time.Duration

	lastRun run
}

func newMemory(s situation) *memory { return &memory{compressorSince: s.now, doorSince: s.now} }

// note takes in a situation. Noting the same one twice changes nothing.
func (m *memory) note(s situation) {
	m.thermostat = s.thermostat
	if on := s.running(api.Compressor); on != m.compressorOn {
		m.compressorOn, m.compressorSince = on, s.now
	}
	if s.doorOpen != m.doorOpen {
		m.doorOpen, m.doorSince = s.doorOpen, s.now
	}
	m.lastRun.note(s)
}
