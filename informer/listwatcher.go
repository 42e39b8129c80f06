// Package informer keeps a local copy of every object of a kind, with one list
// and one watch however many readers there are, and tells handlers what changed.
//
//	ListWatcher ──► Informer's cache ──► a queue and a goroutine for each Handler
//
// It knows nothing of fridges: any source of objects with resource versions will do.
package informer

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Object is what an informer caches. Cached objects are shared and must never be changed.
type Object = metav1.Object

// Key identifies an object in the cache.
type Key = types.NamespacedName

func keyOf(object Object) Key { return Key{Namespace: object.GetNamespace(), Name: object.GetName()} }

// ListWatcher is the source of one kind's objects.
type ListWatcher[T Object] interface {
	// List returns every object, and the resource version at which that was so.
	List(ctx context.Context) (objects []T, resourceVersion string, err error)
	// Watch streams every change after that version, once and in order, until
	// ctx ends. If the version is too old, Watch or the stream's Next fails.
	Watch(ctx context.Context, resourceVersion string) (Stream[T], error)
}

// Stream is an open watch.
type Stream[T Object] interface {
	// Next waits for the next event. After io.EOF the watch can be resumed from
	// the last version seen; after any other error the caller must list again.
	Next() (Event[T], error)
	// Close ends the watch. It is called by the goroutine that calls Next.
	Close()
}

// EventType says what happened to an object.
type EventType string

// The types of event.
const (
	Added    EventType = "ADDED"
	Modified EventType = "MODIFIED"
	Deleted  EventType = "DELETED"
	// Bookmark carries only a resource version. Handlers never see one.
	Bookmark EventType = "BOOKMARK"
	// Resynced repeats an unchanged object to a handler that asked for that. No stream carries one.
	Resynced EventType = "RESYNCED"
)

// Event is one item of a watch.
type Event[T Object] struct {
	Type EventType
	// Object is the object after the change or, if it was deleted, as it last was.
	Object T
	// ResourceVersion is where a new watch would resume.
	ResourceVersion string
}
