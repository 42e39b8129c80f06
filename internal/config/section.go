package config

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// format is how one type of value is read from the file, and written back.
type format[T any] struct {
	read  func(at place, node *yaml.Node, into *T)
	write func(w writer, value T) *yaml.Node
}

// key is one row of a section's table.
type key struct {
	name    string
	read    func(place, *yaml.Node)
	write   func(writer) *yaml.Node
	isZero  func() bool
	missing string // the advice, if the key is required
}

// field binds a key to a struct's field. A zero value is not written.
func field[T any](name string, value *T, f format[T]) key {
	return key{
		name:   name,
		read:   func(at place, node *yaml.Node) { f.read(at, node, value) },
		write:  func(w writer) *yaml.Node { return f.write(w, *value) },
		isZero: func() bool { return reflect.ValueOf(value).Elem().IsZero() },
	}
}

// always writes a key whose zero value means something.
func (k key) always() key {
	k.isZero = func() bool { return false }
	return k
}

// required makes it a mistake to leave the key out.
func (k key) required(advice string) key {
	k.missing = advice
	return k.always()
}

// A section has keys. It may also have defaults, which are set before its keys
// are read, and a check, which runs afterwards and may fill in what depends on them.
type (
	keyed[T any] interface {
		*T
		keys() []key
	}
	defaulted interface{ defaults() }
	checked   interface{ check(at place) }
)

// section is the format of a struct with a table of keys.
func section[T any, P keyed[T]]() format[T] {
	return format[T]{
		read: func(at place, node *yaml.Node, into *T) {
			if value, ok := any(into).(defaulted); ok {
				value.defaults()
			}
			if !readKeys(at, node, P(into).keys()) {
				return
			}
			if value, ok := any(into).(checked); ok {
				value.check(at)
			}
		},
		write: func(w writer, value T) *yaml.Node { return writeKeys(w, P(&value).keys()) },
	}
}

func readKeys(at place, node *yaml.Node, keys []key) (isMapping bool) {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	entries, ok := at.entries(node, "keys, each followed by a colon and a space: "+strings.Join(names, ", "))
	if !ok {
		return false
	}
	given := map[string]entry{}
	for _, e := range entries {
		if slices.Contains(names, e.name) {
			given[e.name] = e
		} else {
			at.refuseUnknown(e, names)
		}
	}
	for _, k := range keys {
		child := at.key(k.name)
		if e, ok := given[k.name]; ok {
			at.lines[child.path] = e.line
			k.read(child, e.value)
		} else if k.missing != "" && child.sound() {
			child.fail("is missing; %s", k.missing)
		}
	}
	return true
}

func (at place) refuseUnknown(e entry, names []string) {
	name, _, glued := strings.Cut(e.name, ":")
	meant := nearest(name, names)
	switch {
	case glued:
		// The rest is a value, and may be a secret.
		at.failAt(e.line, "unknown key %s; put a space after the colon", quote(name+":…"))
	case isNull(e.value) && strings.IndexAny(name, "0123456789") == 0:
		at.failAt(e.line, "unknown key %s; between { and } a comma ends a value, so write decimals with a point", quote(name))
	case meant != "":
		at.failAt(e.line, "unknown key %s; did you mean %q?", quote(name), meant)
	default:
		at.failAt(e.line, "unknown key %s; the keys here are %s. Check the indentation too", quote(name), strings.Join(names, ", "))
	}
	if meant != "" {
		// A misspelt key is not also a missing one.
		at.failed[at.key(meant).path] = true
	}
}
