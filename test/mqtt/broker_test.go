package mqtt

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fridge/fridge/entry/panel"
	"github.com/fridge/fridge/test/internal/harness"
)

// lightAndCool opens the door and sets 2 °C with mosquitto_pub, and follows two hours of the holding.
func lightAndCool(t *testing.T, address string) {
	p := join(t, address)
	p.await(availabilityTopic, "online")
	mosquittoPub(t, address, "-t", "fridge/kitchen/set/door", "-m", "open")
	p.awaitState("the light to come on", func(s panel.State) bool { return *s.Light })
	mosquittoPub(t, address, "-V", "5", "-q", "2", "-t", "fridge/kitchen/set/door", "-m", "closed")
	p.awaitState("the light to go out", func(s panel.State) bool { return !*s.Light })

	mosquittoPub(t, address, "-t", "fridge/kitchen/set/setpoint", "-m", "2")
	reached := p.awaitState("2 °C", func(s panel.State) bool { return *s.Setpoint == 2 && s.Temperature != nil && *s.Temperature <= 2 })
	from := len(p.all(stateTopic))
	p.awaitState("two hours to pass", func(s panel.State) bool { return s.Time.Sub(reached.Time) > 2*time.Hour })
	var readings []float64
	for _, payload := range p.all(stateTopic)[from:] {
		var s panel.State
		if err := json.Unmarshal([]byte(payload), &s); err != nil {
			t.Fatal(err)
		}
		if s.Temperature != nil {
			readings = append(readings, *s.Temperature)
		}
	}
	slices.Sort(readings)
	t.Logf("held between %.2f and %.2f °C", readings[0], readings[len(readings)-1])
	// At this speed a busy machine can miss minutes, so the extremes prove nothing.
	if low, high := readings[len(readings)/5], readings[len(readings)*4/5]; low < 0.5 || low > 2 || high < 2 || high > 3.5 {
		t.Errorf("most readings lie between %.2f and %.2f °C", low, high)
	}
}

func TestLightAndCoolThroughTheEmbeddedBroker(t *testing.T) {
	t.Parallel()
	lightAndCool(t, harness.StartFridge(t, "--sim", "--speed", "1000").Broker)
}

func TestLightAndCoolThroughAMosquittoThatStartsLateAndRestarts(t *testing.T) {
	t.Parallel()
	broker := harness.NewMosquitto(t)
	fridge := harness.StartFridge(t, "--sim", "--speed", "1000", "--mqtt", broker.URL)
	awaitLog(t, fridge, "Check that the broker is running")
	broker.Restart()
	join(t, broker.Address).await(availabilityTopic, "online")

	broker.Kill()
	if out := fridge.CLI("door", "open"); !strings.Contains(out.Stdout, "door open") {
		t.Fatalf("with no broker, the door command gave %+v", out)
	}
	fridge.CLI("door", "close")
	fridge.CLI("set", "3")
	broker.Restart()
	p := join(t, broker.Address)
	p.awaitState("a state", func(panel.State) bool { return true })
	if first := p.all(stateTopic)[0]; !strings.Contains(first, `"setpoint":3,`) || !strings.Contains(first, `"door":"closed"`) {
		t.Errorf("the first state after the restart is an old one: %s", first)
	}
	lightAndCool(t, broker.Address)
}

func TestARetainedCommandIsNotAppliedAgain(t *testing.T) {
	t.Parallel()
	broker := harness.StartMosquitto(t)
	fridge := harness.StartFridge(t, "--sim", "--mqtt", broker.URL)
	p := join(t, broker.Address)
	p.await(availabilityTopic, "online")
	p.retain("fridge/kitchen/set/setpoint", "7")
	p.awaitState("the live command to apply", func(s panel.State) bool { return *s.Setpoint == 7 })
	p.await(resultTopic, `{"ok":true}`)
	p.command("fridge/kitchen/set", `{"setpoint": 3}`)

	fridge.Kill()
	p.await(availabilityTopic, "offline")
	p.retain("fridge/kitchen/set", strings.Repeat("x", 2<<20))
	fridge.Restart()
	p.await("fridge/kitchen/set/setpoint", "")
	p.await("fridge/kitchen/set", "")
	harness.Eventually(t, "two refusals", func() bool {
		return strings.Count(strings.Join(p.all(resultTopic), ""), "without the retain flag") == 2
	})
	late := join(t, broker.Address)
	late.settled()
	if state := late.awaitState("a state", func(panel.State) bool { return true }); *state.Setpoint != 3 || late.all("fridge/kitchen/set/setpoint") != nil {
		t.Errorf("the setpoint is %v, and the broker still has %q", *state.Setpoint, late.all("fridge/kitchen/set/setpoint"))
	}
}

func TestAvailability(t *testing.T) {
	t.Parallel()
	broker := harness.StartMosquitto(t)
	external := harness.StartFridge(t, "--sim", "--mqtt", broker.URL)
	embedded := harness.StartFridge(t, "--sim")
	for fridge, address := range map[*harness.Fridge]string{external: broker.Address, embedded: embedded.Broker} {
		p := join(t, address)
		p.await(availabilityTopic, "online")
		p.retain(availabilityTopic, "offline") // as the will of a connection from before a power cut would
		p.settled()
		p.await(availabilityTopic, "online")
		if status := fridge.Stop(); status != 0 {
			t.Errorf("stopped with status %d", status)
		}
		p.await(availabilityTopic, "offline")
	}
}

func TestABurstIsAnsweredInOrder(t *testing.T) {
	t.Parallel()
	p := join(t, harness.StartFridge(t, "--sim", "--speed", "1").Broker)
	p.await(availabilityTopic, "online")
	const count = 900
	for i := range count {
		command := []string{fmt.Sprintf(`"setpoint": %d.%02d`, i/100, i%100), fmt.Sprintf(`"door": %d`, i%2), `"mode": "nonsense"`}[i%3]
		p.client.Publish("fridge/kitchen/set", 0, false, fmt.Sprintf(`{"id": %d, %s}`, i, command))
	}
	harness.Eventually(t, "every result", func() bool { return len(p.all(resultTopic)) >= count })
	for i, result := range p.all(resultTopic) {
		if !strings.Contains(result, fmt.Sprintf(`"id":%d`, i)) || strings.Contains(result, `"ok":true`) == (i%3 == 2) {
			t.Fatalf("result %d is %s", i, result)
		}
	}
	p.awaitState("the last commands", func(s panel.State) bool { return *s.Setpoint == 8.97 && *s.Door == "closed" && !*s.Light })
}

func TestTheEmbeddedBrokerLeavesAnotherOnItsPortAlone(t *testing.T) {
	t.Parallel()
	other := harness.StartMosquitto(t)
	p := join(t, other.Address)
	fridge := harness.StartFridge(t, "--sim", "--mqtt-listen", other.Address)
	awaitLog(t, fridge, "--mqtt tcp://"+other.Address)
	p.publish("fridge/kitchen/set/setpoint", "9")
	if out := fridge.CLI("door", "open"); !strings.Contains(out.Stdout, "set to 4 °C") {
		t.Errorf("got %+v", out)
	}
	if p.settled(); p.all(stateTopic) != nil || strings.Contains(other.Output(), "fridge-kitchen") {
		t.Error("the fridge connected to the other broker")
	}
	other.Kill()
	join(t, other.Address).awaitState("the state, once the port is free", func(s panel.State) bool { return *s.Light })
}

func TestTheEmbeddedBrokerDropsAHugePacketAndCarriesOn(t *testing.T) {
	t.Parallel()
	fridge := harness.StartFridge(t, "--sim")
	p := join(t, fridge.Broker)
	p.await(availabilityTopic, "online")
	huge := harness.WriteFile(t, "huge", strings.Repeat("2", 2<<20))
	mosquittoPub(t, fridge.Broker, "-q", "1", "-t", "fridge/kitchen/set/mode", "-f", huge)
	if result := p.command("fridge/kitchen/set/setpoint", strings.Repeat("2", 5000)); !strings.Contains(result, "4 KiB") {
		t.Errorf("got %s", result)
	}
	if p.all("fridge/kitchen/set/mode") != nil {
		t.Error("the broker passed 2 MiB on")
	}
}

func TestAFrozenBrokerHoldsUpNeitherTheLightNorAStop(t *testing.T) {
	t.Parallel()
	broker := harness.StartMosquitto(t)
	fridge := harness.StartFridge(t, "--sim", "--speed", "1000", "--mqtt", broker.URL)
	join(t, broker.Address).await(availabilityTopic, "online")
	broker.Signal(syscall.SIGSTOP)
	fridge.CLI("door", "open")
	harness.Eventually(t, "the light and the compressor", func() bool {
		return strings.Contains(fridge.CLI("status").Stdout, "compressor on, light on")
	})
	if status := fridge.Stop(); status != 0 {
		t.Errorf("stopped with status %d", status)
	}
}
