package api

import (
	"embed"
	"io/fs"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Where the built-in kinds live.
const (
	Group   = "fridge.internal"
	Version = "v1"
	// Namespace is the only namespace of a device.
	Namespace = "default"
)

// Object is a pointer to a struct that embeds TypeMeta and ObjectMeta.
type Object interface {
	metav1.Object
	GetObjectKind() schema.ObjectKind
}

// Key identifies an object among those of its kind.
type Key = types.NamespacedName

// Named returns the key of the object with that name on a device.
func Named(name string) Key { return Key{Namespace: Namespace, Name: name} }

// KeyOf returns an object's key.
func KeyOf(object metav1.Object) Key {
	return Key{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Resource says where a kind is served, and how to make an empty one.
type Resource struct {
	Group, Version, Kind, Plural string
	New                          func() Object
}

// GroupResource identifies the kind, and prints as "doors.fridge.internal".
func (r Resource) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}
}

// GroupVersionKind is what an object of this kind holds in apiVersion and kind.
func (r Resource) GroupVersionKind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: r.Group, Version: r.Version, Kind: r.Kind}
}

// Kind is a Resource whose Go type is known, so that clients and informers
// made from it are typed.
type Kind[T Object] struct{ Resource }

// NewKind describes the kind whose objects are held in the struct S.
func NewKind[S any, T interface {
	*S
	Object
}](group, version, kind, plural string) Kind[T] {
	return Kind[T]{Resource{group, version, kind, plural, func() Object { return T(new(S)) }}}
}

//go:embed crds/*.yaml
var crds embed.FS

// CRD returns the CustomResourceDefinition of a built-in kind, as YAML.
func CRD(r Resource) ([]byte, error) {
	return fs.ReadFile(crds, "crds/"+r.Group+"_"+r.Plural+".yaml")
}
