package rollout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fridge/fridge/api"
)

// world is a policy for 2 °C, two at a time, and five fridges at 4, 5, 6, 7 and 8 °C.
type world struct {
	t       *testing.T
	policy  *api.ThermostatPolicy
	members []member
	now     time.Time
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, now: time.Unix(1e9, 0), policy: &api.ThermostatPolicy{
		ObjectMeta: metav1.ObjectMeta{UID: "policy"},
		Spec:       api.ThermostatPolicySpec{Thermostat: api.ThermostatSpec{Setpoint: 2}, MaxInFlight: 2},
	}}
	for range 5 {
		w.add()
	}
	return w
}

func (w *world) add() {
	n := len(w.members)
	thermostat := &api.Thermostat{ObjectMeta: metav1.ObjectMeta{Namespace: "cafe", Name: fmt.Sprint(n)}, Spec: api.ThermostatSpec{Setpoint: float64(4 + n)}}
	w.members = append(w.members, member{fridge: &api.Fridge{}, thermostat: thermostat, selected: true, governed: true})
}

func (w *world) say(n int, condition string, status metav1.ConditionStatus) {
	t := w.members[n].thermostat
	t.Status.Conditions = []metav1.Condition{{Type: condition, Status: status, ObservedGeneration: t.Generation}}
}

func (w *world) arrive(fridges ...int) {
	for _, n := range fridges {
		w.say(n, api.ConditionAtSetpoint, metav1.ConditionTrue)
	}
}

// expect carries out plans until there is nothing to do, and checks where that ends.
func (w *world) expect(phase, reason string, setpoints ...float64) {
	w.t.Helper()
	for busy := true; busy; {
		w.policy.Status.Revisions = revise(w.policy)
		for i := range w.members {
			w.members[i].mark = markOf(w.members[i].thermostat)
		}
		p := makePlan(w.policy, w.members, w.now)
		w.policy.Status, busy = p.status(w.policy, w.now), len(p.steps) > 0
		for _, s := range p.steps {
			if s.from.Annotations = s.mark.on(s.from.Annotations); !same(s.spec, s.from.Spec) {
				s.from.Spec = s.spec
				s.from.Generation++
			}
		}
	}
	var got []float64
	for _, m := range w.members {
		got = append(got, m.thermostat.Spec.Setpoint)
	}
	if status := w.policy.Status; status.Phase != phase || !strings.Contains(status.Reason, reason) || !slices.Equal(got, setpoints) {
		w.t.Fatalf("%s (%s) at %v, want %s (%s) at %v", status.Phase, status.Reason, got, phase, reason, setpoints)
	}
}

func TestRolloutWaitsForEachAndTakesInLatecomers(t *testing.T) {
	w := newWorld(t)
	w.arrive(0, 1, 2, 3, 4) // at their old setpoints, which must not count
	w.members[2].fridge.Status.Conditions = []metav1.Condition{{Type: api.ConditionReady, Status: metav1.ConditionUnknown}}
	w.expect("Progressing", "1 silent", 2, 2, 6, 7, 8)
	w.arrive(1)
	w.expect("Progressing", "2 on their way", 2, 2, 6, 2, 8)
	w.policy.Spec.Paused = true
	w.arrive(0, 3)
	w.expect("Paused", "", 2, 2, 6, 2, 8)
	w.policy.Spec.Paused, w.members[2].fridge.Status.Conditions = false, nil
	w.expect("Progressing", "", 2, 2, 2, 2, 2)
	w.arrive(2, 4)
	w.members[0].thermostat.Spec.Setpoint = 3
	w.expect("Complete", "", 3, 2, 2, 2, 2)
	w.add()
	w.expect("Progressing", "", 3, 2, 2, 2, 2, 2)
	if s := w.policy.Status; s.Selected != 6 || s.Done != 5 || s.InFlight != 1 || s.Overridden != 1 {
		t.Errorf("the counts are %+v", s)
	}
}

func TestTroubleHaltsUntilItIsOver(t *testing.T) {
	for reason, trouble := range map[string]func(*world){
		"cafe/0 has the alarm too-warm": func(w *world) { w.members[0].alarm = api.AlarmTooWarm },
		"cafe/0 refuses":                func(w *world) { w.say(0, api.ConditionAccepted, metav1.ConditionFalse) },
		"cafe/0 has not reached":        func(w *world) { w.now = w.now.Add(1) },
	} {
		w := newWorld(t)
		w.expect("Progressing", "", 2, 2, 6, 7, 8)
		w.now = w.now.Add(6*time.Hour - 1)
		w.expect("Progressing", "", 2, 2, 6, 7, 8)
		trouble(w)
		w.arrive(1)
		w.expect("Halted", reason, 2, 2, 6, 7, 8)
		w.members[0].alarm = ""
		w.arrive(0)
		w.expect("Progressing", "", 2, 2, 2, 2, 8)
	}
}

func TestRollbackReturnsToWhatWasBefore(t *testing.T) {
	w := newWorld(t)
	w.expect("Progressing", "", 2, 2, 6, 7, 8)
	w.members[0].alarm, w.members[1].thermostat.Spec.Setpoint, w.policy.Spec.Withdraw = api.AlarmTooWarm, 9, 1
	w.expect("RolledBack", "revision 1", 4, 9, 6, 7, 8)

	w.members[0].alarm, w.policy.Spec.MaxInFlight, w.policy.Spec.Thermostat.Setpoint = "", 5, 3
	w.expect("Progressing", "", 3, 3, 3, 3, 3)
	w.arrive(0, 1, 2, 3, 4)
	w.expect("Complete", "", 3, 3, 3, 3, 3)
	for _, bad := range []int64{3, 4} { // the second must not fall back on the first
		w.policy.Spec.MaxInFlight, w.policy.Spec.Thermostat.Setpoint = 1, float64(-bad)
		w.expect("Progressing", "", float64(-bad), 3, 3, 3, 3)
		w.policy.Spec.Withdraw = bad
		w.expect("RolledBack", "", 3, 3, 3, 3, 3)
	}
	w.add()
	if w.expect("Progressing", "", 3, 3, 3, 3, 3, 3); w.policy.Status.Revision != 2 {
		t.Errorf("revision %d is in force, want 2", w.policy.Status.Revision)
	}
}

func TestMalformedSelectorIsReported(t *testing.T) {
	w := newWorld(t)
	w.members, w.policy.Spec.Selector.MatchExpressions = nil, []metav1.LabelSelectorRequirement{{Key: "city", Operator: "Near"}}
	w.expect("Halted", "spec.selector")
}

func TestAnEditMovesNoMoreFridgesThanWereOnTheirWay(t *testing.T) {
	w := newWorld(t)
	w.expect("Progressing", "", 2, 2, 6, 7, 8)
	w.arrive(0, 1)
	w.expect("Progressing", "", 2, 2, 2, 2, 8)
	w.policy.Spec.Thermostat.Setpoint = 3
	w.expect("Progressing", "2 on their way", 2, 2, 3, 3, 8)
}
