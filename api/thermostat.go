package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Thermostats is the kind Thermostat.
var Thermostats = NewKind[Thermostat](Group, Version, "Thermostat", "thermostats")

// Thermostat records the temperature that a fridge should have. The cooling controller makes it so.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=all
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Setpoint",type=number,JSONPath=`.spec.setpoint`
// +kubebuilder:printcolumn:name="Celsius",type=number,JSONPath=`.status.temperature`
// +kubebuilder:printcolumn:name="Action",type=string,JSONPath=`.status.action`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Strategy",type=string,JSONPath=`.spec.strategy`,priority=1
type Thermostat struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what was asked for.
	Spec ThermostatSpec `json:"spec"`
	// Status is what the fridge is doing about it, and why.
	// +optional
	Status ThermostatStatus `json:"status,omitzero"`
}

// ThermostatSpec is the setting of a thermostat.
type ThermostatSpec struct {
	// Setpoint is the temperature to hold, in °C, within the Fridge's limits.
	// +kubebuilder:validation:Minimum=-55
	// +kubebuilder:validation:Maximum=125
	Setpoint float64 `json:"setpoint"`
	// Mode says which of compressor and heater may run: Cool, Heat, Auto (both) or Standby (neither).
	// +kubebuilder:default=Cool
	Mode Mode `json:"mode,omitempty"`
	// Differential is the full width of the band around the setpoint, in kelvin.
	// Left out, it is 2 on an air probe and 0.5 on a contents probe.
	// +kubebuilder:validation:Minimum=0.1
	// +kubebuilder:validation:Maximum=10
	Differential *float64 `json:"differential,omitempty"`
	// Strategy is how to hold the setpoint: Hysteresis or Predictive.
	// +kubebuilder:default=Hysteresis
	Strategy Strategy `json:"strategy,omitempty"`
}

// Mode says which of compressor and heater may run.
//
// +kubebuilder:validation:Enum=Cool;Heat;Auto;Standby
type Mode string

// The modes. None is called Off, which kubectl would read as false.
const (
	ModeCool    Mode = "Cool"
	ModeHeat    Mode = "Heat"
	ModeAuto    Mode = "Auto"
	ModeStandby Mode = "Standby"
)

// Strategy is a way of holding the setpoint.
//
// +kubebuilder:validation:Enum=Hysteresis;Predictive
type Strategy string

// The strategies.
const (
	// Hysteresis switches at the edges of a band around the setpoint.
	Hysteresis Strategy = "Hysteresis"
	// Predictive learns how the fridge responds, and switches ahead of time.
	Predictive Strategy = "Predictive"
)

// Action is what the relays are doing to the temperature.
//
// +kubebuilder:validation:Enum=Standby;Idle;Cooling;Heating;Defrosting
type Action string

// The actions.
const (
	ActionStandby    Action = "Standby"
	ActionIdle       Action = "Idle"
	ActionCooling    Action = "Cooling"
	ActionHeating    Action = "Heating"
	ActionDefrosting Action = "Defrosting"
)

// ThermostatStatus is the cooling controller's report.
type ThermostatStatus struct {
	// Temperature is the control probe's reading, in °C. It is absent when there is none.
	Temperature *float64 `json:"temperature,omitempty"`
	// Probe is the role of the control probe: contents or air.
	Probe Role `json:"probe,omitempty"`
	// Action is what the relays are doing.
	Action Action `json:"action,omitempty"`
	// Reason says why, in words.
	Reason string `json:"reason,omitempty"`
	// Until is when the reason lapses, if it is a wait.
	Until *metav1.Time `json:"until,omitempty"`
	// ObservedGeneration is the generation of the spec that this status answers.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready (the control probe can be read) and AtSetpoint.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ConditionAtSetpoint is true while a Thermostat's temperature is in or close to its band.
const ConditionAtSetpoint = "AtSetpoint"
