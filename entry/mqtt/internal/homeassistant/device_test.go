package homeassistant

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/fridge/fridge/api"
)

func TestNoTwoFridgesShareAnID(t *testing.T) {
	legal, seen := regexp.MustCompile(`^[a-zA-Z0-9_-]+$`), map[string]Fridge{}
	for _, prefix := range []string{"fridge", "home/fridge", "home_fridge"} {
		for _, name := range []string{"kitchen", "sim", "sim-kitchen", "switch", "probe"} {
			for _, simulated := range []bool{false, true} {
				f := Fridge{Name: name, Prefix: prefix, Simulated: simulated, Probes: []api.Role{api.Air}, Switches: []string{"door", "air"}}
				ids := []string{f.ID()}
				for _, component := range Describe(f).Components {
					ids = append(ids, component.UniqueID)
				}
				for _, id := range ids {
					if other, taken := seen[id]; taken || !legal.MatchString(id) {
						t.Errorf("%+v has the id %q, which is illegal or also that of %+v", f, id, other)
					}
					seen[id] = f
				}
			}
		}
	}
}

func TestARemovedComponentHasItsPlatformAlone(t *testing.T) {
	before, now := Describe(Fridge{Name: "a", Light: true}), Describe(Fridge{Name: "a"})
	farewell, needed := now.Removing(before.Platforms())
	if light, _ := json.Marshal(farewell.Components["light"]); !needed || string(light) != `{"platform":"binary_sensor"}` {
		t.Errorf("needed is %v, and the light is %s", needed, light)
	}
	if _, kept := now.Components["light"]; kept {
		t.Error("the light is in the message that follows")
	}
	if _, needed := before.Removing(now.Platforms()); needed {
		t.Error("a component that was added needs a removal")
	}
}
