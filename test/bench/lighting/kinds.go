//go:build bench

package main

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fridge/fridge/api"
)

// controller-runtime wants kinds that copy themselves, and a list type for each.
type (
	door  struct{ api.Door }
	relay struct{ api.Relay }

	list[Item any] struct {
		metav1.TypeMeta `json:",inline"`
		metav1.ListMeta `json:"metadata"`
		Items           []Item `json:"items"`
	}
)

// The copies are shallow, which is the cheapest for the peer, and safe as it changes only a bool.
func (d *door) DeepCopyObject() runtime.Object  { return new(*d) }
func (r *relay) DeepCopyObject() runtime.Object { return new(*r) }

func (l *list[Item]) DeepCopyObject() runtime.Object {
	return &list[Item]{l.TypeMeta, l.ListMeta, slices.Clone(l.Items)}
}

func newScheme() *runtime.Scheme {
	scheme, version := runtime.NewScheme(), schema.GroupVersion{Group: api.Group, Version: api.Version}
	scheme.AddKnownTypeWithName(version.WithKind("Door"), &door{})
	scheme.AddKnownTypeWithName(version.WithKind("DoorList"), &list[door]{})
	scheme.AddKnownTypeWithName(version.WithKind("Relay"), &relay{})
	scheme.AddKnownTypeWithName(version.WithKind("RelayList"), &list[relay]{})
	metav1.AddToGroupVersion(scheme, version)
	return scheme
}
