package mqtt

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

// assistant acts as Home Assistant does. It knows nothing of the fridge but what discovery says.
type assistant struct {
	*peer
	render func(...job) []string
	topic  string
	// entities outlast a connection, and go only when a message removes them.
	entities map[string]object
	root     object
	read     int
	// used holds the command topics that were sent to.
	used map[string]bool
}

func startAssistant(t testing.TB, address, id string) *assistant {
	a := &assistant{
		peer: &peer{t: t}, render: startJinja(t), topic: "homeassistant/device/" + id + "/config",
		entities: map[string]object{}, used: map[string]bool{},
	}
	a.connect(address)
	return a
}

func (a *assistant) connect(address string) {
	a.peer, a.read = join(a.t, address), 0
	a.publish("homeassistant/status", "online")
}

func (a *assistant) discover() {
	for _, payload := range a.all(a.topic)[a.read:] {
		if a.read++; payload == "" {
			clear(a.entities)
			continue
		}
		a.root = decode[object](a.t, []byte(payload))
		a.root.check(a.t, "root")
		decode[object](a.t, a.root["device"]).check(a.t, "device")
		decode[object](a.t, a.root["origin"]).check(a.t, "origin")
		for id, entity := range decode[map[string]object](a.t, a.root["components"]) {
			if len(entity) == 1 && entity["platform"] != nil {
				delete(a.entities, id)
				continue
			}
			entity.check(a.t, "entity", entity.text("platform"))
			a.entities[id] = entity
		}
	}
}

// shownBy pairs each template with the key of the topic that it reads.
var shownBy = map[string]string{
	"value_template": "state_topic", "current_temperature_template": "current_temperature_topic", "action_template": "action_topic",
	"temperature_state_template": "temperature_state_topic", "mode_state_template": "mode_state_topic",
}

// screen renders every template, and checks that Home Assistant would take each value.
// It is empty while the device is unavailable.
func (a *assistant) screen() map[string]string {
	a.discover()
	if available, _ := a.last(a.root.text("availability_topic")); available != "online" || len(a.entities) == 0 {
		return nil
	}
	var (
		jobs   []job
		fields [][2]string
	)
	for id, entity := range a.entities {
		for template, topic := range shownBy {
			if payload, heard := a.last(entity.text(topic)); entity[template] != nil && heard {
				jobs, fields = append(jobs, job{entity.text(template), payload}), append(fields, [2]string{id, template})
			}
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	screen := map[string]string{}
	for i, value := range a.render(jobs...) {
		id, template := fields[i][0], fields[i][1]
		if value != "None" && !a.takes(a.entities[id], template, value) {
			a.t.Fatalf("%s of %s gives %q", template, id, value)
		}
		screen[fieldName(id, template)] = value
	}
	return screen
}

func (a *assistant) takes(entity object, template, value string) bool {
	switch platform := entity.text("platform"); {
	case platform == "binary_sensor" || platform == "switch":
		return value == "ON" || value == "OFF"
	case platform == "select":
		return slices.Contains(decode[[]string](a.t, entity["options"]), value)
	case template == "mode_state_template":
		return slices.Contains(decode[[]string](a.t, entity["modes"]), value)
	case template == "action_template":
		return slices.Contains([]string{"off", "idle", "cooling", "heating", "defrosting"}, value)
	case platform == "climate" || entity["state_class"] != nil:
		_, err := strconv.ParseFloat(value, 64)
		return err == nil
	}
	return value != "" && len(value) <= 255
}

// awaitScreen waits until the screen shows these values, given as name, value, name, value.
func (a *assistant) awaitScreen(want ...string) (screen map[string]string) {
	a.t.Helper()
	done := false
	defer func() {
		if !done {
			a.t.Logf("the screen shows %q", screen)
		}
	}()
	harness.Eventually(a.t, "the screen to show "+strings.Join(want, " "), func() bool {
		screen = a.screen()
		for pair := range slices.Chunk(want, 2) {
			if screen[pair[0]] != pair[1] {
				return false
			}
		}
		return true
	})
	done = true
	return screen
}

// use sends a value to one of an entity's command topics, which must take it. The
// control is the start of the topic's key, such as "mode_", or empty.
func (a *assistant) use(id, control, value string) {
	a.t.Helper()
	entity := a.entities[id]
	if entity == nil {
		a.t.Fatalf("there is no %s among %q", id, slices.Sorted(maps.Keys(a.entities)))
	}
	if entity["payload_press"] != nil {
		value = entity.text("payload_press")
	}
	if template := entity.text(control + "command_template"); template != "" {
		value = a.render(job{template, value})[0]
	}
	topic := entity.text(control + "command_topic")
	a.used[topic] = true
	if result := a.command(topic, value); result != `{"ok":true}` {
		a.t.Errorf("%s refused %q: %s", id, value, result)
	}
}

// checkAllWasTried fails if discovery names a command topic that was never used, or a template that is not on the screen.
func (a *assistant) checkAllWasTried() {
	a.t.Helper()
	screen := a.screen()
	for id, entity := range a.entities {
		for key := range entity {
			switch {
			case strings.HasSuffix(key, "command_topic") && !a.used[entity.text(key)]:
				a.t.Errorf("%s of %s was never used", key, id)
			case strings.HasSuffix(key, "_template") && !strings.HasSuffix(key, "command_template") && screen[fieldName(id, key)] == "":
				a.t.Errorf("%s of %s was never rendered", key, id)
			}
		}
	}
}

// fieldName is the screen's name for what a template shows, such as door or thermostat.action.
func fieldName(id, template string) string {
	return strings.TrimSuffix(id+"."+strings.TrimSuffix(template, "_template"), ".value")
}
