package controllers

import (
	"slices"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/informer"
)

// Watch connects an informer to a controller's queue.
type Watch struct {
	connect func(enqueue func(api.Key)) (disconnect func())
}

// On wakes a controller with the key of each object that changes.
func On[T api.Object](source *informer.Informer[T]) Watch {
	return OnChange(source, func(change informer.Change[T], enqueue func(api.Key)) { enqueue(api.KeyOf(change.Object)) })
}

// OnParts wakes a controller with a fridge's key when one of its parts changes.
// If roles are given, only parts with one of them count.
func OnParts[T api.Object](source *informer.Informer[T], roles ...api.Role) Watch {
	wants := func(part T) bool { return len(roles) == 0 || slices.Contains(roles, api.RoleOf(part)) }
	return watch(source, wants, func(change informer.Change[T], enqueue func(api.Key)) {
		if fridge, isPart := api.FridgeOf(change.Object); isPart {
			enqueue(fridge)
		}
	})
}

// OnChange lets choose decide which keys, if any, a change concerns.
func OnChange[T api.Object](source *informer.Informer[T], choose func(change informer.Change[T], enqueue func(api.Key))) Watch {
	return watch(source, nil, choose)
}

func watch[T api.Object](source *informer.Informer[T], wants func(T) bool, choose func(informer.Change[T], func(api.Key))) Watch {
	return Watch{func(enqueue func(api.Key)) func() {
		return source.Handle(informer.Handler[T]{Wants: wants, OnChange: func(change informer.Change[T]) { choose(change, enqueue) }})
	}}
}
