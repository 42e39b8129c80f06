package fleet

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry/client"
	"github.com/fridge/fridge/entry/panel"
	"github.com/fridge/fridge/test/internal/harness"
)

// world is a cluster that has been set up for a fleet.
type world struct {
	*harness.Cluster
	t     testing.TB
	admin client.Client
}

func newWorld(t testing.TB, serverArgs ...string) *world {
	w := &world{Cluster: harness.StartCluster(t, serverArgs...), t: t}
	if got := w.fleet("enroll", "early", "-o", "-"); got.Status != 1 || !strings.Contains(got.Stderr, "fridge fleet install") {
		t.Fatalf("enrolling before installing: %+v", got)
	}
	for range 2 {
		w.must("install")
	}
	w.admin = w.dial(w.Token)
	return w
}

func (w *world) dial(token string) client.Client {
	c, err := client.Dial(client.Remote{URL: w.URL, Token: token, HTTPClient: w.HTTPClient})
	if err != nil {
		w.t.Fatal(err)
	}
	return c
}

func (w *world) fleet(args ...string) harness.Outcome {
	return harness.Run(w.t, []string{"KUBECONFIG=" + w.Kubeconfig}, harness.Binary(w.t), append([]string{"fleet"}, args...)...)
}

func (w *world) must(args ...string) {
	w.t.Helper()
	if got := w.fleet(args...); got.Status != 0 {
		w.t.Fatalf("fridge fleet %v: %+v", args, got)
	}
}

type device struct {
	*harness.Fridge
	kubeconfig string
}

// enroll returns the config of a new device, whose fridges are named f0, f1 and so on.
func (w *world) enroll(name string, fridges int) (config, kubeconfig string) {
	kubeconfig = filepath.Join(w.t.TempDir(), "kubeconfig")
	w.must("enroll", name, "-o", kubeconfig)
	text := fmt.Sprintf("fleet: {kubeconfig: %q, labels: {chain: cafes}}\nfridges:\n", kubeconfig)
	for n := range fridges {
		text += fmt.Sprintf("  - {name: f%d, initial: {setpoint: 8}, limits: {min: 1, max: 25}, probes: {air: {id: 28-%012d}}, relays: {compressor: {pin: %d, activeLow: true}}}\n", n, n+1, n+5)
	}
	return harness.WriteFile(w.t, "fridge.yaml", text), kubeconfig
}

func (w *world) startDevice(name string, fridges int) device {
	config, kubeconfig := w.enroll(name, fridges)
	return device{harness.StartFridge(w.t, "--sim", "--speed", "1000", "--mqtt", "off", "--config", config), kubeconfig}
}

func (w *world) states(d device) (states []panel.State) {
	if _, body := d.Do(http.MethodGet, "/fridge", ""); json.Unmarshal([]byte(body), &states) != nil {
		w.t.Fatalf("the states are %.200q", body)
	}
	return states
}

// pause keeps a test that polls from taking the API server's time.
func pause() { time.Sleep(200 * time.Millisecond) }

// count counts the cluster's thermostats that pass a test.
func (w *world) count(test func(*api.Thermostat) bool) (n int) {
	pause()
	thermostats, _, err := client.For(w.admin, api.Thermostats).List(w.t.Context())
	if err != nil {
		w.t.Fatal(err)
	}
	for _, thermostat := range thermostats {
		if test(thermostat) {
			n++
		}
	}
	return n
}

// agreed reports whether a thermostat's device has taken its spec, and has a reading.
func agreed(t *api.Thermostat) bool {
	return t.Status.ObservedGeneration == t.Generation && t.Status.Temperature != nil
}

func (w *world) patch(namespace, name, spec string) {
	w.t.Helper()
	w.Kubectl("-n", namespace, "patch", "thermostat", name, "--type", "merge", "-p", `{"spec":`+spec+`}`)
}
