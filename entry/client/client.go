// Package client is what a controller reads and writes objects through. The
// entry provides a Client in process, and this package one over HTTP.
//
// Errors are those of k8s.io/apimachinery/pkg/api/errors: test them with IsNotFound and the like.
package client

import (
	"context"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/informer"
)

// Part is the half of an object that an update writes. The other half is ignored.
type Part string

// The two halves of an object.
const (
	// Spec is everything but the status: what is wanted, and the labels and annotations.
	Spec Part = ""
	// Status is what was observed.
	Status Part = "status"
)

// Client reaches objects of every kind. Use it through For, which adds the types.
type Client interface {
	Get(ctx context.Context, r api.Resource, key api.Key) (api.Object, error)
	// List and Watch cover every namespace, as an informer.ListWatcher's do.
	List(ctx context.Context, r api.Resource) (objects []api.Object, resourceVersion string, err error)
	Watch(ctx context.Context, r api.Resource, resourceVersion string) (informer.Stream[api.Object], error)
	Create(ctx context.Context, r api.Resource, object api.Object) (api.Object, error)
	// Update gives change the present object, which it must leave alone, and writes one
	// part of what it returns. If another writer got in between, change is called again.
	// A result that carries another resourceVersion than the present one is a conflict.
	Update(ctx context.Context, r api.Resource, key api.Key, part Part, change func(api.Object) (api.Object, error)) (api.Object, error)
	Delete(ctx context.Context, r api.Resource, key api.Key) error
}
