package api

import (
	"bytes"
	"embed"
	"strconv"
)

// Event and Lease are borrowed from Kubernetes, so their definitions must not go into a cluster with the rest.
//
//go:generate mv crds/fridge.internal_events.yaml borrowed/events.yaml
//go:generate mv crds/fridge.internal_leases.yaml borrowed/leases.yaml

//go:embed borrowed/*.yaml
var borrowed embed.FS

// Definition is CRD for every kind in this package: it also describes Event and
// Lease, which a cluster has already, in the form of a CustomResourceDefinition.
func Definition(r Resource) ([]byte, error) {
	if r.Group == Group {
		return CRD(r)
	}
	generated, err := borrowed.ReadFile("borrowed/" + r.Plural + ".yaml")
	generated = bytes.Replace(generated, []byte("name: "+r.Plural+"."+Group), []byte("name: "+r.GroupResource().String()), 1)
	return bytes.Replace(generated, []byte("group: "+Group), []byte("group: "+strconv.Quote(r.Group)), 1), err
}
