package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Doors is the kind Door.
var Doors = NewKind[Door](Group, Version, "Door", "doors")

// Door records whether a fridge's door is open. The lighting controller makes the light follow.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=all
// +kubebuilder:printcolumn:name="Open",type=boolean,JSONPath=`.spec.open`
// +kubebuilder:printcolumn:name="Since",type=date,JSONPath=`.status.since`
type Door struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what a person or the door switch reported.
	Spec DoorSpec `json:"spec"`
	// Status says since when.
	// +optional
	Status DoorStatus `json:"status,omitzero"`
}

// DoorSpec is the position of a door.
type DoorSpec struct {
	// Open is true while the door stands open.
	// +optional
	// +kubebuilder:default=false
	Open bool `json:"open"`
}

// DoorStatus dates the position of a door.
type DoorStatus struct {
	// Since is when the door last opened or closed.
	Since *metav1.Time `json:"since,omitempty"`
}
