package alarm

import (
	"testing"

	"github.com/fridge/fridge/internal/fixture"
)

func TestEarlierCheckpointsLoadWhole(t *testing.T) {
	fixture.Checkpoints[memory](t, "alarm/")
}
