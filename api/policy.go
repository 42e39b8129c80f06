package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ThermostatPolicies is the kind ThermostatPolicy. It is served by a fleet's cluster, not by a device.
var ThermostatPolicies = NewKind[ThermostatPolicy](Group, Version, "ThermostatPolicy", "thermostatpolicies")

// Conditions that a fleet adds.
const (
	// ConditionInFleet, on a device's Fridge, is false while the device cannot reach its cluster.
	ConditionInFleet = "InFleet"
	// ConditionAccepted, on a cluster's Thermostat or Profile, is false if the device refused the spec.
	ConditionAccepted = "Accepted"
	// ConditionComplete, on a ThermostatPolicy, is true when every fridge that it selects has had its turn.
	ConditionComplete = "Complete"
	// ConditionHalted, on a ThermostatPolicy, is true while trouble keeps the rollout from going on.
	ConditionHalted = "Halted"
)

// DeviceLease is the name of the Lease that a device renews in its namespace of a cluster.
const DeviceLease = "fridge-device"

// ThermostatPolicy moves the fridges that it selects to a new setting a few at a time, as a Deployment does pods.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=tp
// +kubebuilder:printcolumn:name="Setpoint",type=number,JSONPath=`.spec.thermostat.setpoint`
// +kubebuilder:printcolumn:name="Revision",type=integer,JSONPath=`.status.revision`
// +kubebuilder:printcolumn:name="Selected",type=integer,JSONPath=`.status.selected`
// +kubebuilder:printcolumn:name="Done",type=integer,JSONPath=`.status.done`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
type ThermostatPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the setting, the fridges, and the pace.
	Spec ThermostatPolicySpec `json:"spec"`
	// Status says how far the rollout is.
	// +optional
	Status ThermostatPolicyStatus `json:"status,omitzero"`
}

// ThermostatPolicySpec describes a rollout.
type ThermostatPolicySpec struct {
	// Selector picks Fridges, in any namespace, by their labels. An empty one picks them all.
	Selector metav1.LabelSelector `json:"selector"`
	// Thermostat is the setting to roll out. Each change to it makes a new revision.
	Thermostat ThermostatSpec `json:"thermostat"`
	// MaxInFlight is how many fridges may be on their way to the new temperature at once.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	MaxInFlight int32 `json:"maxInFlight,omitempty"`
	// Deadline is how long a fridge may take to get there before the rollout halts.
	// +kubebuilder:default="6h"
	Deadline *Duration `json:"deadline,omitempty"`
	// Paused holds back the fridges whose turn has not come.
	Paused bool `json:"paused,omitempty"`
	// Withdraw, if it is the number of the latest revision, rolls that back: the fridges that
	// got it return at once to what they had, and the revision before it is in force again.
	// +kubebuilder:validation:Minimum=0
	Withdraw int64 `json:"withdraw,omitempty"`
}

// ThermostatPolicyStatus is the rollout controller's report.
type ThermostatPolicyStatus struct {
	// Phase is Progressing, Paused, Halted, Complete or RolledBack.
	Phase string `json:"phase,omitempty"`
	// Reason says why, in words.
	Reason string `json:"reason,omitempty"`
	// Revision is the number of the one in force, or 0 if the first was rolled back.
	// +optional
	Revision int64 `json:"revision"`
	// Revisions are the latest and the one before it, oldest first.
	Revisions []PolicyRevision `json:"revisions,omitempty"`
	// Selected counts the fridges that this policy governs.
	// +optional
	Selected int32 `json:"selected"`
	// InFlight counts those that have the revision, and are not yet at its temperature.
	// +optional
	InFlight int32 `json:"inFlight"`
	// Done counts those that have had their turn.
	// +optional
	Done int32 `json:"done"`
	// Overridden counts those of Done that someone has since set otherwise.
	Overridden int32 `json:"overridden,omitempty"`
	// ObservedGeneration is the generation of the spec that this status answers.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Complete and Halted.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// PolicyRevision is one setting that a policy has had.
type PolicyRevision struct {
	// Number counts up from 1.
	Number int64 `json:"number"`
	// Thermostat is the setting.
	Thermostat ThermostatSpec `json:"thermostat"`
}
