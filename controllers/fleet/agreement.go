package fleet

import (
	"encoding/json"
	"fmt"
	"hash/crc32"

	"github.com/fridge/fridge/api"
)

// agreement is the two specs as they were when last in step. They differ if the device
// amended or refused the cluster's. Comparing each side with it shows which one has changed since.
type agreement[S any] struct {
	Device  S `json:"device"`
	Cluster S `json:"cluster"`
	// Labels are those that the device has put on the cluster's object.
	Labels map[string]string `json:"labels,omitempty"`
	// FromCluster is true of an object that was made in the cluster.
	FromCluster bool   `json:"fromCluster,omitempty"`
	Refusal     string `json:"refusal,omitempty"`
	// Absent is true if the device has no object at all, because it refused to create it.
	Absent bool `json:"absent,omitempty"`
}

// last returns the agreement, or an empty one.
func (memo *memo[S]) last() agreement[S] {
	if memo.agreed == nil {
		return agreement[S]{}
	}
	return *memo.agreed
}

// agree notes that the two sides are in step. If a power cut took that away, the
// spec that came down would pass for a new one, and win over the next change at the fridge.
func (memo *memo[S]) agree(agreed agreement[S]) error {
	memo.agreed = &agreed
	return memo.slot.SaveNow(agreed)
}

// agreeLazily is agree for a spec that went up, which a ramp does all day. It spares the SD card, and the stamp makes up for it.
func (memo *memo[S]) agreeLazily(agreed agreement[S]) error {
	memo.agreed = &agreed
	return memo.slot.Save(agreed)
}

func (memo *memo[S]) forget() {
	memo.agreed = nil
	memo.slot.Clear()
}

// stampKey is an annotation by which the device knows its own last write, when the reply or the agreement was lost.
const stampKey = api.Group + "/sent"

// stamp stands for a spec that went up from one object on the device, and became that generation in the cluster.
func stamp[S any](onDevice api.Object, spec S, generation int64) string {
	text, _ := json.Marshal(spec) // it is sent as JSON
	return fmt.Sprintf("%d-%08x", generation, crc32.ChecksumIEEE(append(text, onDevice.GetUID()...)))
}

// ownWrite reports whether the cluster's spec is one that the device sent.
func (m *mirror[T, S]) ownWrite(p pair[T]) bool {
	return p.onDevice && p.inCluster && p.cluster.GetAnnotations()[stampKey] == stamp(p.device, *m.spec(p.cluster), p.cluster.GetGeneration())
}
