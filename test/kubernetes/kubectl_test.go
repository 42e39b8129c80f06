package kubernetes

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fridge/fridge/test/internal/harness"
)

// shell runs kubectl against one fridge.
type shell struct {
	*testing.T
	env []string
}

func newShell(t *testing.T, fridge *harness.Fridge) shell {
	config := harness.WriteFile(t, "kubeconfig", fmt.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "fridge",
"clusters": [{"name": "fridge", "cluster": {"server": %q}}], "contexts": [{"name": "fridge", "context": {"cluster": "fridge"}}]}`, fridge.URL))
	return shell{t, []string{"KUBECONFIG=" + config, "KUBECACHEDIR=" + t.TempDir(), "KUBE_EDITOR=sed -i s/Hysteresis/Predictive/"}}
}

// run expects an exit status, and output that matches each pattern. Success must come with no warning unless one is expected.
func (s shell) run(status int, command string, patterns ...string) string {
	s.Helper()
	outcome := harness.Run(s, s.env, harness.Need(s, "kubectl"), strings.Fields(command)...)
	output := outcome.Stdout + outcome.Stderr
	if outcome.Status != status || status == 0 && outcome.Stderr != "" && !strings.Contains(strings.Join(patterns, ""), "Warning") {
		s.Errorf("kubectl %s ended with status %d:\n%s", command, outcome.Status, output)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(output) {
			s.Errorf("kubectl %s printed no %s:\n%s", command, pattern, output)
		}
	}
	return output
}

func (s shell) file(text string) string { return harness.WriteFile(s, "object.yaml", text) }

func (s shell) thermostat(name, spec string) string {
	return s.file("apiVersion: fridge.internal/v1\nkind: Thermostat\nmetadata: {name: " + name + "}\nspec: {" + spec + "}\n")
}

func TestKubectlReads(t *testing.T) {
	t.Parallel()
	fridge := harness.StartFridge(t, "--sim", "--mqtt", "off")
	s := newShell(t, fridge)
	s.run(0, "version", `Server Version: v1\.34\.0\+fridge`)
	s.run(0, "api-resources", `^doors +fridge.internal/v1 +true +Door`, `^customresourcedefinitions +crd,crds .* false`, `^events `, `^leases `)
	s.run(0, "wait --for=condition=Ready thermostat/kitchen probe/kitchen-air --timeout=50s", "thermostat.*condition met", "probe.*condition met")
	s.run(0, "get thermostats", `^NAME +MODE +SETPOINT +CELSIUS +ACTION +REASON$`, `^kitchen +Cool +4 +[0-9.]+ +\w+ +\w`)
	s.run(0, "get thermostat kitchen -o wide", "Hysteresis")
	s.run(0, "get door kitchen -o yaml", "^kind: Door", "^  open: false")
	s.run(0, "get doors -A", `^default +kitchen +false +\d+[smh]`)
	s.run(0, "get relays --sort-by=.metadata.name", `^kitchen-light +false`)
	if output := s.run(0, "get relays -l fridge.internal/role=light", "^kitchen-light"); strings.Contains(output, "compressor") {
		t.Errorf("the selector let through:\n%s", output)
	}
	s.run(0, "get all", "^door.fridge.internal/kitchen", "^fridge.fridge.internal/kitchen", "^probe.*/kitchen-air", "^relay.*/kitchen-compressor", "^thermostat.*/kitchen")
	s.run(0, "get crds", `^doors.fridge.internal +Door +True`)
	s.run(0, "explain thermostat.spec.setpoint", "<number>", "temperature to hold")
	s.run(0, "explain doors --recursive", `open\s+<boolean>`)
	s.run(0, "explain events", `involvedObject`)
	s.run(1, "get door cellar", `doors.fridge.internal "cellar" not found`)
	s.run(1, "get doors --field-selector spec.open=true", "can be selected by metadata.name")

	watch := harness.Start(t, s.env, harness.Need(t, "kubectl"), "get", "doors", "-w")
	harness.Eventually(t, "the closed door", func() bool { return strings.Contains(watch.Output(), "false") })
	fridge.CLI("door", "open")
	harness.Eventually(t, "the open door", func() bool { return regexp.MustCompile(`\nkitchen +true +\d+[sm]`).MatchString(watch.Output()) })
}

func TestKubectlWrites(t *testing.T) {
	t.Parallel()
	s := newShell(t, harness.StartFridge(t, "--sim", "--mqtt", "off"))
	spec := func(want string) {
		t.Helper()
		s.run(0, "get thermostat kitchen -o jsonpath={.spec.setpoint}/{.spec.strategy}", "^"+want+"$")
	}
	three := s.thermostat("kitchen", "setpoint: 3")
	s.run(1, "diff -f "+three, `^-  setpoint: 4`, `^\+  setpoint: 3`)
	s.run(0, "apply --dry-run=server -f "+three, `configured \(server dry run\)`, "Warning: .*last-applied")
	spec("4/Hysteresis")
	s.run(0, "apply -f "+three, "configured", "Warning: .*last-applied")
	s.run(0, "apply -f "+three, "unchanged")
	s.run(0, "edit thermostat kitchen", "edited")
	spec("3/Predictive")
	s.run(0, `patch thermostat kitchen --type=json -p [{"op":"replace","path":"/spec/setpoint","value":0}]`, "patched")
	spec("0/Predictive")
	s.run(0, `patch door kitchen --type=merge -p {"spec":{"open":true}}`, "patched")
	s.run(0, "wait --for=jsonpath={.status.energized}=true relay/kitchen-light --timeout=50s", "condition met")
	s.run(0, "label door kitchen room=cellar", "labeled")
	s.run(0, "get doors -l room=cellar -o name", "kitchen")

	s.run(0, "apply -f "+s.file("apiVersion: v1\nkind: List\nitems:\n- {apiVersion: fridge.internal/v1, kind: Door, metadata: {name: spare}, spec: {}}"), "spare created")
	s.run(0, "delete door spare --dry-run=server", "server dry run")
	s.run(0, "delete door spare", `"spare" deleted`)
	s.run(1, "get door spare", "NotFound")
	s.run(0, "delete thermostat kitchen", "deleted")
	s.run(0, "wait --for=create thermostat/kitchen --timeout=50s", "condition met")
	spec("0/Predictive")
	s.run(0, "describe thermostat kitchen", `Setpoint: +0`, `^Events:`, `Normal +Restored +.* body +the Thermostat was deleted`)
	s.run(0, "get events", "Restored")

	s.run(1, "apply -f "+s.thermostat("kitchen", "setpoint: 99"), `spec.setpoint: Invalid value: 99: kitchen allows`)
	s.run(1, "apply -f "+s.thermostat("kitchen", "setpoint: 3, mode: Off"), `spec.mode`, `"Standby"`)
	s.run(1, "apply -f "+s.thermostat("kitchen", "setpoint: 3, setpiont: 2"), `unknown field "spec.setpiont"`)
	s.run(1, "create -f "+s.thermostat("spare", "setpoint: 3, setpiont: 2"), `unknown field "spec.setpiont"`)
	s.run(1, "apply --server-side -f "+three, "does not support server-side apply")
	s.run(1, `patch door kitchen -p {"spec":{"open":false}}`, "strategic.merge", "--type.merge")
	s.run(1, "delete door kitchen --cascade=orphan", "does not support propagationPolicy")
	s.run(1, `patch relay kitchen-compressor --type=merge -p {"spec":{"energized":true}}`, "Forbidden.*set the thermostat instead")
	s.run(1, `patch door kitchen --subresource=status --type=merge -p {"status":null}`, "Forbidden.*change the spec instead")
	s.run(1, "delete crd doors.fridge.internal", "Forbidden.*built in")
	spec("0/Predictive")
}

func TestKubectlCustomKinds(t *testing.T) {
	t.Parallel()
	fridge := harness.StartFridge(t, "--sim", "--mqtt", "off")
	s := newShell(t, fridge)
	definition, err := os.ReadFile(filepath.Join("testdata", "cheeses.yaml"))
	check(t, err)
	edited := func(from, to string) string { return s.file(strings.ReplaceAll(string(definition), from, to)) }

	s.run(1, "apply -f "+edited("maximum: 999,", "x-kubernetes-validations: [{rule: self > 0}],"), "does not support CEL rules")
	s.run(1, "apply -f "+edited("[ch]", "[door]"), "already a name of doors.fridge.internal")
	s.run(0, "apply -f testdata/cheeses.yaml", "created")
	s.run(0, "apply -f testdata/cheeses.yaml", "unchanged")
	s.run(0, "wait --for=condition=Established crd/cheeses.example.com", "condition met")
	s.run(0, "apply -f "+s.file(cheese("brie", "", `"days":30`)), "brie created")
	s.run(1, "apply -f "+s.file(cheese("feta", "", `"days":0`)), "spec.days: Invalid value: 0")
	s.run(0, `patch cheese brie --subresource=status --type=merge -p {"status":{"ripe":true}}`, "patched")
	s.run(0, "explain cheese.spec.days", "how long it ripens")
	s.run(0, "apply -f "+edited("name: Days", "name: Nights"), "configured")

	fridge.Restart()
	s.run(0, "get ch", `^NAME +MILK +NIGHTS +RIPE`, `^brie +cow +30`)
	s.run(0, "get all", "^cheese.example.com/brie")
	s.run(0, "delete -f testdata/cheeses.yaml", "deleted")
	s.run(1, "get cheeses", "could not find the requested resource|doesn't have a resource type")

	fridge.Restart()
	s.run(0, "apply -f testdata/cheeses.yaml", "created")
	s.run(1, "get cheese brie", `"brie" not found`)
}
