package config

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// entry is one key of a mapping, with its value.
type entry struct {
	name  string
	line  int
	value *yaml.Node
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// entries returns a mapping's own keys and those that it merges in with <<.
// A key with nothing after it counts as an empty mapping.
func (at place) entries(node *yaml.Node, wanted string) (found []entry, isMapping bool) {
	if at.full() {
		return nil, false
	}
	if !isNull(node) && node.Kind != yaml.MappingNode {
		at.fail("must hold %s", wanted)
		return nil, false
	}
	taken := map[string]bool{}
	// Each mapping is visited once, so merges can neither loop nor multiply.
	visited := map[*yaml.Node]bool{}
	var visit func(*yaml.Node)
	visit = func(mapping *yaml.Node) {
		visited[mapping] = true
		own, merged := at.split(mapping)
		for _, e := range own {
			if !taken[e.name] {
				taken[e.name] = true
				found = append(found, e)
			}
		}
		for _, source := range merged {
			if source = resolve(source); source.Kind != yaml.MappingNode {
				at.failAt(source.Line, "<< can only merge keys, as in `<<: *name`")
			} else if !visited[source] {
				visit(source)
			}
		}
	}
	visit(node)
	return found, true
}

func (at place) split(mapping *yaml.Node) (own []entry, merged []*yaml.Node) {
	first := map[string]int{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		name, line, value := resolve(mapping.Content[i]), mapping.Content[i].Line, resolve(mapping.Content[i+1])
		switch {
		case name.Kind != yaml.ScalarNode:
			at.failAt(line, "a key must be a word; check for doubled brackets")
		case name.ShortTag() == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case name.ShortTag() == "!!merge":
			merged = append(merged, value)
		case first[name.Value] != 0:
			at.failAt(line, "the key %s is given twice, here and on line %d; keep one", quote(name.Value), first[name.Value])
		default:
			first[name.Value] = line
			own = append(own, entry{name.Value, line, value})
		}
	}
	return own, merged
}

// optional is the format of a value that is nil unless the file gives it.
func optional[T any](f format[T]) format[*T] {
	return format[*T]{
		read: func(at place, node *yaml.Node, into **T) {
			*into = new(T)
			f.read(at, node, *into)
		},
		write: func(w writer, value *T) *yaml.Node { return f.write(w, *value) },
	}
}

// list is the format of a list of at most so many items.
func list[T any](f format[T], most int) format[[]T] {
	return format[[]T]{
		read: func(at place, node *yaml.Node, into *[]T) {
			if !isNull(node) && node.Kind != yaml.SequenceNode {
				at.fail(`must be a list; start each item with "- "`)
				return
			}
			if len(node.Content) > most {
				at.failAt(node.Content[most].Line, "has %d items; at most %d are allowed", len(node.Content), most)
			}
			for i, item := range node.Content[:min(most, len(node.Content))] {
				at.lines[at.index(i).path] = item.Line
				*into = append(*into, *new(T))
				f.read(at.index(i), resolve(item), &(*into)[i])
			}
		},
		write: func(w writer, values []T) *yaml.Node {
			node := &yaml.Node{Kind: yaml.SequenceNode}
			for _, value := range values {
				node.Content = append(node.Content, f.write(w, value))
			}
			return node
		},
	}
}

// named is the format of a mapping whose keys the user chooses.
func named[T any](checkName func(string) error, f format[T]) format[map[string]T] {
	const most = 64
	return format[map[string]T]{
		read: func(at place, node *yaml.Node, into *map[string]T) {
			entries, _ := at.entries(node, "names, each followed by a colon and a space")
			if len(entries) > most {
				at.fail("has %d names; at most %d are allowed", len(entries), most)
				return
			}
			for _, e := range entries {
				if err := checkName(e.name); err != nil {
					at.failAt(e.line, "%v", err)
					continue
				}
				readInto(at.key(e.name), e, into, e.name, f)
			}
		},
		write: func(w writer, values map[string]T) *yaml.Node {
			var keys []key
			for _, name := range slices.Sorted(maps.Keys(values)) {
				keys = append(keys, field(name, new(values[name]), f).always())
			}
			return writeKeys(w, keys)
		},
	}
}

// byRole is the format of a mapping with some of a fixed set of keys.
func byRole[K ~string, T any](roles []K, f format[T]) format[map[K]T] {
	keys := func(values *map[K]T) (table []key) {
		for _, role := range roles {
			value, fitted := (*values)[role]
			k := field(string(role), &value, f)
			k.isZero = func() bool { return !fitted }
			k.read = func(at place, node *yaml.Node) {
				readInto(at, entry{line: at.lines[at.path], value: node}, values, role, f)
			}
			table = append(table, k)
		}
		return table
	}
	return format[map[K]T]{
		read:  func(at place, node *yaml.Node, into *map[K]T) { readKeys(at, node, keys(into)) },
		write: func(w writer, values map[K]T) *yaml.Node { return writeKeys(w, keys(&values)) },
	}
}

func readInto[K comparable, T any](at place, e entry, into *map[K]T, name K, f format[T]) {
	at.lines[at.path] = e.line
	var value T
	f.read(at, e.value, &value)
	if *into == nil {
		*into = map[K]T{}
	}
	(*into)[name] = value
}
