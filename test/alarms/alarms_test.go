// Package alarms tries profiles, defrosts and alarms on the built binary.
package alarms

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/fridge/fridge/test/internal/harness"
)

const fridges = `
fridges:
  - name: left
    initial: {setpoint: 20C, mode: cool}
    limits: {min: 1C, max: 28C}
    probes: {air: {id: 28-0316a2795af0}}
    relays: {compressor: {pin: GPIO5, activeLow: true}}
    defrost: {every: 24h, maxDuration: 45m}
  - name: right
    initial: {setpoint: 20C, mode: cool}
    probes: {air: {id: 28-0316a2795af1}}
    relays: {compressor: {pin: GPIO6, activeLow: true}}
`

type device struct {
	*harness.Fridge
	t *testing.T
}

func start(t *testing.T, config string) device {
	return device{harness.StartFridge(t, "--sim", "--speed", "1000", "--config", harness.WriteFile(t, "fridge.yaml", config)), t}
}

// run wants a command to end with a status, and to say something.
func (d device) run(status int, says string, args ...string) string {
	d.t.Helper()
	outcome := d.CLI(args...)
	if outcome.Status != status || !strings.Contains(outcome.Stdout+outcome.Stderr, says) {
		d.t.Fatalf("fridge %q: %+v; want status %d and %q", args, outcome, status, says)
	}
	d.t.Logf("fridge %s\n%s%s", strings.Join(args, " "), outcome.Stdout, outcome.Stderr)
	return outcome.Stdout
}

func (d device) mosquitto(program string, args ...string) harness.Outcome {
	host, port, _ := net.SplitHostPort(d.Broker)
	return harness.Run(d.t, nil, harness.Need(d.t, program), append([]string{"-h", host, "-p", port}, args...)...)
}

func (d device) await(text string) {
	d.t.Helper()
	harness.Eventually(d.t, text, func() bool {
		_, state := d.Do(http.MethodGet, "/fridge/left/state", "")
		return strings.Contains(state, text)
	})
}

func TestAProfileFromFileToFinish(t *testing.T) {
	d := start(t, fridges)
	file := func(steps string) string {
		return harness.WriteFile(t, "mine.yaml", "apiVersion: fridge.internal/v1\nkind: Profile\nmetadata: {name: mine}\nspec: {displayName: '=1+1', steps: ["+steps+"]}")
	}
	d.run(0, "built in", "profile", "list")
	d.run(2, "spec.steps[0].hold", "profile", "apply", file("{setpoint: 18, hold: 4}"))
	d.run(0, "cannot start", "profile", "apply", "--fridge", "left", file("{setpoint: 64, hold: 4d}"))
	d.run(1, "left allows 1 °C to 28 °C", "profile", "start", "mine", "--fridge", "left")
	d.run(0, "=1+1", "profile", "apply", file("{setpoint: 64.4F, hold: 30d}, {setpoint: 16, ramp: 20m}"))
	d.run(0, "set to 18 °C", "profile", "start", "mine", "--fridge", "left")
	d.run(0, "profile mine.right 1/2", "profile", "start", "mine", "--fridge", "right")
	d.run(0, "paused", "profile", "pause", "--fridge", "right")
	d.run(0, "", "profile", "stop", "--fridge", "right")

	d.run(0, "", "set", "12", "--fridge", "left")
	d.await("set by hand")
	d.Restart()
	d.run(0, "> 1", "profile", "apply", harness.WriteFile(t, "again.yaml", d.run(0, "kind: Profile", "profile", "show", "-o", "yaml")))
	d.run(0, "set to 18 °C", "profile", "resume", "--fridge", "left")
	d.run(0, "This part ends", "profile", "show")
	d.run(0, "2/2", "profile", "skip", "--fridge", "left")
	d.await("finished: holding 16 °C")
	d.run(0, "finished", "profile", "list")
	d.run(0, "Deleted", "profile", "delete", "mine")
	d.run(1, "built in", "profile", "delete", "ale")
	d.run(0, "profile lager 1/3", "profile", "start", "lager", "--fridge", "left")
}

func TestProfilesAndDefrostsObeyMQTT(t *testing.T) {
	d := start(t, fridges)
	harness.Eventually(t, "the link to the broker", func() bool {
		return d.mosquitto("mosquitto_sub", "-t", "fridge/left/availability", "-C", "1", "-W", "2").Stdout == "online\n"
	})
	for _, step := range [][2]string{
		{"start lager", `"step":1`},
		{"pause", `"phase":"paused"`},
		{"skip", `"step":2`},
		{"resume", `"phase":"ramping"`},
		{"stop", `"profile":null`},
	} {
		d.mosquitto("mosquitto_pub", "-q", "1", "-t", "fridge/left/set/profile", "-m", step[0])
		d.await(step[1])
	}
	d.mosquitto("mosquitto_pub", "-q", "1", "-t", "fridge/left/set/defrost", "-m", "start")
	harness.Eventually(t, "the defrost", func() bool { return strings.Contains(d.Output(), "left: defrost started, on request") })
}

func TestADefrostOnDemand(t *testing.T) {
	d := start(t, fridges)
	d.run(1, "right has no defrost", "defrost", "--fridge", "right")
	d.run(0, "", "defrost", "--fridge", "left")
	harness.Eventually(t, "the defrost to end", func() bool { return strings.Contains(d.Output(), "left: defrost over") })
	if !strings.Contains(d.Output(), "left: defrost started, on request") {
		t.Error(d.Output())
	}
}

func TestAnAlarmGoesOutAndOutlastsAKill(t *testing.T) {
	events := make(chan string, 100)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var m struct{ Alarm, Event string }
		if json.NewDecoder(r.Body).Decode(&m) == nil && m.Alarm == "door-open" {
			events <- m.Event
		}
	}))
	defer hook.Close()
	expect := func(event string) {
		t.Helper()
		for { // a kill may repeat the message that was under way
			select {
			case got := <-events:
				if got == event {
					return
				}
			case <-time.After(time.Minute):
				t.Fatalf("the webhook never heard %q", event)
			}
		}
	}
	d := start(t, fridges+fmt.Sprintf("notify: {webhooks: [{url: %q}]}", hook.URL+"/hush"))
	d.run(0, "No alarms", "alarms")
	d.run(1, "has not fired", "acknowledge", "door-open", "--fridge", "left")
	d.run(0, "", "door", "open", "--fridge", "left")
	expect("fired")
	d.run(0, "left door-open: ACTIVE", "alarms")
	d.run(0, "", "acknowledge", "door-open", "--fridge", "left", "--by", "night shift", "--note", "restocking")
	expect("acknowledged")
	if strings.Contains(d.Output(), "hush") {
		t.Error(d.Output())
	}
	d.Restart()
	d.run(0, "acknowledged by night shift", "alarms")
	d.run(0, "", "door", "closed", "--fridge", "left")
	expect("cleared")
	d.run(0, "left door-open: over", "alarms", "--all")
}
