package fleet

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/test/internal/harness"
)

func TestDevicesFollowTheClusterAndOutlastIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	oslo, bergen := w.startDevice("oslo", 2), w.startDevice("bergen", 1)
	harness.Eventually(t, "the fleet to register", func() bool { return w.count(agreed) == 3 })
	if table := w.Kubectl("get", "thermostats", "-A"); strings.Count(table, "oslo") != 2 || !strings.Contains(table, "bergen") || !strings.Contains(table, "CELSIUS") {
		t.Errorf("kubectl shows:\n%s", table)
	}

	for _, step := range []struct {
		mode    string
		running bool
	}{{"Standby", false}, {"Cool", true}} {
		w.patch("bergen", "f0", `{"mode":"`+step.mode+`"}`)
		harness.Eventually(t, "the compressor to follow mode "+step.mode, func() bool {
			state := w.states(bergen)[0]
			return *state.Compressor == step.running && (*state.Mode == "cool") == step.running
		})
	}
	w.patch("bergen", "f0", `{"setpoint":-18}`)
	harness.Eventually(t, "the refusal", func() bool {
		return w.count(func(t *api.Thermostat) bool {
			return meta.IsStatusConditionFalse(t.Status.Conditions, api.ConditionAccepted)
		}) == 1
	})
	w.patch("bergen", "f0", `{"setpoint":8}`)
	w.Kubectl("-n", "oslo", "delete", "thermostats,fridges", "--all", "--wait=false")
	harness.Eventually(t, "the fleet to be whole again", func() bool { return w.count(agreed) == 3 })

	checkIsolation(t, w, oslo)
	outlastADay(t, w, oslo, bergen)

	// With no kube-controller-manager to empty the namespace, the test does.
	w.Kubectl("delete", "namespace", "oslo", "--wait=false")
	w.Kubectl("-n", "oslo", "delete", "thermostats,fridges,leases,rolebindings,serviceaccounts", "--all", "--wait=false")
	for _, running := range []bool{false, true, false, true} {
		harness.Eventually(t, "the compressor to go on cycling", func() bool { return *w.states(oslo)[0].Compressor == running })
	}
	if state := w.states(oslo)[0]; *state.Setpoint != 7 || *state.Mode != "cool" {
		t.Errorf("without its namespace, the fridge is %+v", state)
	}
}

func TestEnrollingWhereTokensAreShortLived(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "--service-account-max-token-expiration", "24h")
	w.StartTokenController()
	w.startDevice("oslo", 1)
	harness.Eventually(t, "the device to register", func() bool { return w.count(agreed) == 1 })
	if kind := w.Kubectl("-n", "oslo", "get", "secret", "fridge", "-o", "jsonpath={.type}"); kind != "kubernetes.io/service-account-token" {
		t.Errorf("the token is not a Secret's: %q", kind)
	}
}

func checkIsolation(t *testing.T, w *world, oslo device) {
	as := func(command string) harness.Outcome {
		return harness.Run(t, []string{"KUBECONFIG=" + oslo.kubeconfig, "KUBECACHEDIR=" + t.TempDir()}, harness.Need(t, "kubectl"), strings.Fields(command)...)
	}
	if got := as("get thermostats"); got.Status != 0 {
		t.Errorf("a device cannot read its own objects: %+v", got)
	}
	for _, command := range []string{
		"-n bergen get thermostat f0", "get fridges -A", "-n bergen delete thermostat f0", "get secrets", "get thermostatpolicies",
		"-n bergen create -f " + harness.WriteFile(t, "t.yaml", "{apiVersion: fridge.internal/v1, kind: Thermostat, metadata: {name: x}, spec: {setpoint: 1}}\n") + " --validate=false",
	} {
		if got := as(command); !strings.Contains(got.Stderr, "Forbidden") {
			t.Errorf("kubectl %s: %+v", command, got)
		}
	}
	if got := w.fleet("enroll", "kube-system", "-o", "-"); got.Status != 1 || got.Stdout != "" {
		t.Errorf("enrolling in somebody else's namespace: %+v", got)
	}
}

func outlastADay(t *testing.T, w *world, oslo, bergen device) {
	w.Interrupt()
	for _, d := range []device{oslo, bergen} {
		if status, body := d.Do(http.MethodPost, "/fridge/f0/set/setpoint", "7"); status != http.StatusOK {
			t.Fatalf("a local command: %d %s", status, body)
		}
	}
	// The first hours are for cooling down from the room's temperature.
	began := w.states(oslo)[0].Time
	for elapsed := time.Duration(0); elapsed < 24*time.Hour; pause() {
		states := append(w.states(oslo), w.states(bergen)...)
		elapsed = states[0].Time.Sub(began)
		for _, s := range states {
			if elapsed > 4*time.Hour && (s.Temperature == nil || *s.Temperature < *s.Setpoint-4 || *s.Temperature > *s.Setpoint+3) {
				t.Fatalf("%v into the outage: %+v", elapsed, s)
			}
		}
	}
	if status, _ := oslo.Do(http.MethodGet, "/healthz", ""); status != http.StatusOK || !strings.Contains(strings.Join(w.states(oslo)[0].Problems, ""), "cluster") {
		t.Errorf("want a healthy device that says what is wrong: %d, %q", status, w.states(oslo)[0].Problems)
	}

	// Bergen is changed on both sides while it is off, and Oslo only at the fridge.
	bergen.Kill()
	w.Resume()
	w.patch("bergen", "f0", `{"setpoint":5}`)
	bergen.Restart()
	want := map[string]float64{"oslo/f0": 7, "oslo/f1": 8, "bergen/f0": 5}
	harness.Eventually(t, "both sides to agree", func() bool {
		return w.count(func(t *api.Thermostat) bool { return agreed(t) && t.Spec.Setpoint == want[api.KeyOf(t).String()] }) == 3
	})
	if here, there := *w.states(oslo)[0].Setpoint, *w.states(bergen)[0].Setpoint; here != 7 || there != 5 {
		t.Errorf("the devices are at %v and %v", here, there)
	}
	if events := w.Kubectl("get", "events", "-A", "--field-selector", "reason=Replaced"); strings.Contains(events, "oslo") || !strings.Contains(events, `"setpoint":7`) {
		t.Errorf("want one event, for bergen:\n%s", events)
	}
}
