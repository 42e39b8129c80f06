package mqtt

import (
	"testing"

	"github.com/fridge/fridge/internal/fixture"
)

func TestEarlierCheckpointsLoadWhole(t *testing.T) {
	fixture.Checkpoints[map[string]announcement](t, "homeassistant")
}
