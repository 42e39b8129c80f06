package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Leases is Kubernetes' own kind Lease.
var Leases = NewKind[Lease]("coordination.k8s.io", "v1", "Lease", "leases")

// Lease says which copy of a controller is the one that acts.
//
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name="Holder",type=string,JSONPath=`.spec.holderIdentity`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Lease struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the holder's claim.
	// +optional
	Spec LeaseSpec `json:"spec"`
}

// LeaseSpec is a claim that lapses unless it is renewed.
type LeaseSpec struct {
	// HolderIdentity names the holder. It is empty while the lease is free.
	HolderIdentity string `json:"holderIdentity,omitempty"`
	// LeaseDurationSeconds is how long the claim lasts after a renewal.
	// +kubebuilder:validation:Minimum=1
	LeaseDurationSeconds int32 `json:"leaseDurationSeconds,omitempty"`
	// AcquireTime is when the holder took the lease, by its own clock.
	AcquireTime *metav1.MicroTime `json:"acquireTime,omitempty"`
	// RenewTime is when the holder last renewed the lease, by its own clock.
	RenewTime *metav1.MicroTime `json:"renewTime,omitempty"`
	// LeaseTransitions counts the changes of holder.
	// +optional
	// +kubebuilder:validation:Minimum=0
	LeaseTransitions int32 `json:"leaseTransitions"`
}
