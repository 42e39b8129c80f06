package app

import "github.com/fridge/fridge/entry/rest"

type restParts struct{ rest *rest.Handler }

func (a *App) routeREST() (err error) {
	if a.rest, err = rest.New(a.Entry, rest.Options{Clock: a.Clock, Log: a.Log}); err != nil {
		return err
	}
	for _, pattern := range rest.Patterns() {
		a.mux.Handle(pattern, a.rest)
	}
	return nil
}
