package access_test

import (
	"net"
	"strings"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

// startCafe runs the example webhook, and a fridge with the example's config after these replacements.
func startCafe(t *testing.T, program string, replacements ...string) (*harness.Fridge, *harness.Process) {
	address := harness.FreeAddress(t)
	webhook := harness.Start(t, nil, program, "--listen", address)
	harness.AwaitListener(t, address)
	config := strings.NewReplacer(append(replacements, "127.0.0.1:9443", address, "timeout: 2s", "timeout: 30s")...).Replace(readRepository(t, "examples/cafe-webhook/fridge.yaml"))
	return harness.StartFridge(t, "--sim", "--config", harness.WriteFile(t, "fridge.yaml", config)), webhook
}

func TestTheCafeWebhook(t *testing.T) {
	t.Parallel()
	program := buildExample(t, "cafe-webhook")

	t.Run("refuses by every way in", func(t *testing.T) {
		f, _ := startCafe(t, program)
		const refusal = "8 °C is too warm for food"
		contains(t, f.CLI("set", "8").Stderr, refusal, "food-safety")
		contains(t, kubectl(t, "--server", f.URL)("patch", "thermostat/counter", "--type=merge", `-p={"spec": {"setpoint": 8}}`), "Forbidden", refusal)
		harness.AwaitListener(t, f.Broker)
		host, port, _ := net.SplitHostPort(f.Broker)
		publish := func(setpoint, logged string) {
			harness.Eventually(t, logged, func() bool { // the fridge may not have subscribed yet
				harness.Run(t, nil, harness.Need(t, "mosquitto_pub"), "-h", host, "-p", port, "-q", "1", "-t", "fridge/counter/set/setpoint", "-m", setpoint)
				return strings.Contains(f.Output(), logged)
			})
		}
		publish("8", "via=mqtt verb=update object=thermostat/counter cause=")
		awaitReply(t, f, "/fridge/counter/state", `"setpoint":3,`)
		publish("5", `via=mqtt verb=update object=thermostat/counter spec="setpoint 3 to 5"`)
	})

	t.Run("refuses a running profile's step", func(t *testing.T) {
		f, _ := startCafe(t, program)
		if code, reply := f.Do("POST", "/fridge/counter/set/profile", "start ale"); code != 200 {
			t.Fatalf("%d %s", code, reply)
		}
		awaitOutput(t, f.Process, "18 °C is too warm for food")
		awaitReply(t, f, "/fridge/counter/state", `"setpoint":3,`)
	})

	t.Run("lowers the setpoint as a mutating webhook", func(t *testing.T) {
		f, _ := startCafe(t, program, "/validate ", "/mutate\n    type: mutating ")
		if outcome := f.CLI("set", "8"); outcome.Status != 0 {
			t.Fatalf("%+v", outcome)
		}
		awaitReply(t, f, "/fridge/counter/state", `"setpoint":5,`)
	})

	t.Run("stops nothing but settings while it is down", func(t *testing.T) {
		f, webhook := startCafe(t, program)
		webhook.Kill()
		f.Restart()
		contains(t, f.CLI("set", "2").Stderr, "failed calling webhook", "failurePolicy: ignore")
		f.CLI("door", "open")
		awaitReply(t, f, "/fridge/counter/state", `"light":true`)
		f.Do("DELETE", objects+"doors/counter", "")
		awaitOutput(t, f.Process, "back as it was")
		awaitReply(t, f, "/fridge/counter/state", `"compressor":true`)
	})
}
