package panel

import (
	"encoding/json"
	"testing"
)

// BenchmarkState is the work between a relay's new status and the document that shows it.
func BenchmarkState(b *testing.B) {
	f := newFixture(b)
	last := f.state("kitchen")
	for b.Loop() {
		state := f.state("kitchen")
		if _, err := json.Marshal(state); err != nil || !state.Same(last) {
			b.Fatal(err)
		}
	}
}
