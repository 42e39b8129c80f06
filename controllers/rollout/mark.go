package rollout

import (
	"encoding/json"
	"maps"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fridge/fridge/api"
)

const markKey = api.Group + "/rollout"

// mark is an annotation that says which revision a Thermostat was given, and how to take that back.
type mark struct {
	Policy   types.UID `json:"policy"`
	Revision int64     `json:"revision"`
	Since    time.Time `json:"since,omitzero"`
	// Done is set once the fridge has reached the temperature, so that later door openings do not undo that.
	Done           bool                `json:"done,omitempty"`
	Before         *api.ThermostatSpec `json:"before,omitempty"`
	BeforeRevision int64               `json:"beforeRevision,omitempty"`
	// BeforeDone is false if the fridge was still on its way to the revision before, or stuck there.
	BeforeDone bool `json:"beforeDone,omitempty"`
}

// markOf returns the zero mark if there is none that can be read.
func markOf(t *api.Thermostat) (m mark) {
	if json.Unmarshal([]byte(t.Annotations[markKey]), &m) != nil {
		return mark{}
	}
	return m
}

// on returns annotations with this mark, or with none if it is of no revision.
func (m mark) on(annotations map[string]string) map[string]string {
	marked := map[string]string{}
	maps.Copy(marked, annotations)
	delete(marked, markKey)
	if text, err := json.Marshal(m); err == nil && m.Revision > 0 {
		marked[markKey] = string(text)
	}
	return marked
}

// revise returns a policy's revisions, with a new one if its setting has changed.
func revise(policy *api.ThermostatPolicy) []api.PolicyRevision {
	revisions := policy.Status.Revisions
	next := api.PolicyRevision{Number: 1, Thermostat: policy.Spec.Thermostat}
	if len(revisions) == 0 {
		return []api.PolicyRevision{next}
	}
	latest := revisions[len(revisions)-1]
	if same(latest.Thermostat, next.Thermostat) {
		return revisions
	}
	next.Number = latest.Number + 1
	// The revision before is the one that was in force, which a withdrawn one was not.
	for _, before := range revisions {
		if before.Number == policy.Status.Revision {
			return []api.PolicyRevision{before, next}
		}
	}
	return []api.PolicyRevision{next}
}

func same(a, b api.ThermostatSpec) bool { return reflect.DeepEqual(a, b) }
