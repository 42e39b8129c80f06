package informer

import "slices"

// fold shortens a backlog to at most a deletion and one other change for each
// object. A handler that works through the result ends in the same state.
func fold[T Object](backlog []Change[T]) []Change[T] {
	open := map[Key]int{} // where each object's change since its last deletion stands
	folded := backlog[:0]
	for _, change := range backlog {
		key := keyOf(change.Object)
		place, pending := open[key]
		switch {
		case !pending:
			if change.Type != Deleted {
				open[key] = len(folded)
			}
			folded = append(folded, change)
		case change.Type != Deleted:
			folded[place].Object = change.Object
			if folded[place].Type == Resynced {
				folded[place].Type = change.Type
			}
		case folded[place].Type == Added:
			folded[place] = Change[T]{} // came and went unseen
			delete(open, key)
		default:
			folded[place] = change
			delete(open, key)
		}
	}
	clear(backlog[len(folded):])
	return slices.DeleteFunc(folded, func(change Change[T]) bool { return change.Type == "" })
}
