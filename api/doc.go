// Package api holds the kinds that the entry serves: one Go struct each, and
// the CustomResourceDefinitions generated from them.
//
// Objects are immutable once written. Everyone who reads one shares the same
// pointer, so a writer changes a copy, and replaces a slice, map or pointer in
// it rather than editing what it refers to. Temperatures are in °C.
//
// +groupName=fridge.internal
// +versionName=v1
package api

//go:generate go tool -modfile=../tools/go.mod controller-gen crd:allowDangerousTypes=true paths=. output:crd:dir=crds
