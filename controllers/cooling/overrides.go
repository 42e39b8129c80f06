package cooling

import (
	"time"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/controllers"
)

// fanPause is how long an open door stops the fan. It then resumes, so that a broken switch cannot stop it for good.
const fanPause = 15 * time.Minute

// overrides amend a decision for reasons other than the temperature.
type overrides struct{}

func newOverrides(controllers.Env) (*overrides, []controllers.Watch) { return &overrides{}, nil }

func (*overrides) apply(s situation, m *memory, d decision) decision {
	d.fan = s.thermostat.Spec.Mode != api.ModeStandby
	if left := m.doorSince + fanPause - s.now; s.doorOpen && left > 0 && s.fridge.Has(api.Fan) {
		d.fan = false
		d.within(left)
	}
	return d
}
