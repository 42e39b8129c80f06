package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fridge/fridge/api"
)

// CheckName checks the name of a fridge or a switch, which goes into topics, URLs and objects.
func CheckName(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf(`%s cannot be a name, as names go into topics and URLs; use at most 63 of a-z, 0-9 and "-", `+
			`with no "-" at either end, as in cold-room`, quote(name))
	}
	return nil
}

var lowerCaseName = scalar(
	func(at place, text string) (string, error) {
		name := strings.ToLower(text)
		if CheckName(name) != nil {
			return "", CheckName(text)
		}
		if name != text {
			at.warn("names are in lower case, so this one is %q in topics, URLs and commands", name)
		}
		return name, nil
	},
	func(_ writer, name string) string { return name })

func checkSwitchName(name string) error {
	if slices.Contains(RelayRoles, api.Role(name)) {
		return fmt.Errorf("%q is a relay that the fridge drives itself; move it under relays, or give the switch another name", name)
	}
	return CheckName(name)
}

// checkNames makes sure that no two objects of a kind share a name.
func (c *Config) checkNames(root place) {
	webhooks := map[string]place{}
	for i, webhook := range c.Admission {
		claim(webhooks, webhook.Name, root.key("admission").index(i).key("name"), quote(webhook.Name), "give each webhook its own name")
	}
	fridges, relays := map[string]place{}, map[string]place{}
	var distinct []int
	for i, fridge := range c.Fridges {
		at := root.key("fridges").index(i)
		if fridge.Name != "" && claim(fridges, fridge.Name, at.key("name"), quote(fridge.Name), "give each fridge its own name") {
			distinct = append(distinct, i)
			// A role's name is kept free even where no such relay is fitted yet.
			for _, role := range RelayRoles {
				relays[api.Part(api.Named(fridge.Name), role).Name] = at.key("relays").key(string(role))
			}
		}
	}
	for _, i := range distinct {
		fridge := c.Fridges[i]
		for _, name := range slices.Sorted(maps.Keys(fridge.Switches)) {
			relay := api.Part(api.Named(fridge.Name), name).Name
			claim(relays, relay, root.key("fridges").index(i).key("switches").key(name), "the Relay name "+relay, "rename the switch")
		}
	}
}

// claim gives a value to the first key that asks for it, and refuses it to every other.
func claim[V comparable](owners map[V]place, value V, at place, shown, advice string) bool {
	if !at.sound() {
		return false
	}
	if owner, taken := owners[value]; taken {
		at.fail("%s is used twice, here and by %s on line %d; %s", shown, owner.path, owner.position().Line, advice)
		return false
	}
	owners[value] = at
	return true
}
