package fleet

import (
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/test/internal/harness"
)

var (
	devices = flag.Int("devices", 200, "how many devices BenchmarkFleet runs")
	atRest  = flag.Duration("rest", 3*time.Minute, "how long BenchmarkFleet counts requests at rest")
)

// BenchmarkFleet runs a process for each device, at real speed. Run it with -benchtime 1x.
func BenchmarkFleet(b *testing.B) {
	w := newWorld(b)
	var configs []string
	for n := range *devices {
		config, _ := w.enroll(fmt.Sprint("cafe-", n), 1)
		configs = append(configs, config)
	}
	await := func(test func(*api.Thermostat) bool) {
		for deadline := time.Now().Add(10 * time.Minute); w.count(test) < *devices; time.Sleep(500 * time.Millisecond) {
			if time.Now().After(deadline) {
				b.Fatalf("only %d devices got there", w.count(test))
			}
		}
	}
	empty := w.sum(`process_resident_memory_bytes`)

	began := time.Now()
	for _, config := range configs {
		harness.Start(b, nil, harness.Binary(b), "run", "--sim", "--speed", "1", "--mqtt", "off", "--http", harness.FreeAddress(b), "--data-dir", b.TempDir(), "--config", config)
	}
	await(agreed)
	b.ReportMetric(time.Since(began).Seconds(), "s-to-register")

	// The simulated fridges start at 22 °C, so they are at this setpoint as soon as they have it.
	manager := harness.Start(b, nil, harness.Binary(b), "fleet", "manager", "--kubeconfig", w.Kubeconfig)
	harness.Eventually(b, "the manager", func() bool { return manager.Output() != "" })
	began = time.Now()
	w.Kubectl("apply", "-f", harness.WriteFile(b, "policy.yaml", fmt.Sprintf(
		"apiVersion: fridge.internal/v1\nkind: ThermostatPolicy\nmetadata: {name: all}\nspec: {selector: {}, maxInFlight: %d, thermostat: {setpoint: 22}}", *devices)))
	await(func(t *api.Thermostat) bool { return agreed(t) && t.Spec.Setpoint == 22 })
	b.ReportMetric(time.Since(began).Seconds(), "s-to-converge")

	// The writes that a change borrows are paid back first, and would flatter the count.
	time.Sleep(2 * time.Minute)
	const ours = `apiserver_request_total\{[^}]*group="(?:fridge.internal|coordination.k8s.io)"[^}]*verb="(?:%s)"[^}]*\}`
	series := []struct {
		pattern, unit string
		scale         float64
	}{
		{fmt.Sprintf(ours, "POST|PUT|PATCH|DELETE"), "writes/device/min", 1},
		{fmt.Sprintf(ours, "GET|LIST|WATCH"), "reads/device/min", 1},
		{`process_cpu_seconds_total`, "apiserver-cpu-ms/device/min", 1000},
	}
	var before []float64
	for _, s := range series {
		before = append(before, w.sum(s.pattern))
	}
	time.Sleep(*atRest)
	for i, s := range series {
		b.ReportMetric((w.sum(s.pattern)-before[i])*s.scale/float64(*devices)/atRest.Minutes(), s.unit)
	}
	b.ReportMetric((w.sum(`process_resident_memory_bytes`)-empty)/1e3/float64(*devices), "apiserver-kB/device")
	b.ReportMetric(0, "ns/op")
}

// sum adds up the API server's own metrics that match a pattern.
func (w *world) sum(pattern string) (total float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+pattern+` (\S+)$`).FindAllStringSubmatch(w.Kubectl("get", "--raw", "/metrics"), -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			w.t.Fatal(err)
		}
		total += value
	}
	return total
}
