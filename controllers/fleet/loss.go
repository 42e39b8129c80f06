package fleet

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry/client"
)

// fields is the top level of a spec. One that is left out is nil, which JSON writes as null.
type fields map[string]json.RawMessage

func fieldsOf[S any](spec S) (f fields) {
	text, _ := json.Marshal(spec) // it has been compared as JSON
	_ = json.Unmarshal(text, &f)
	return f
}

// replaced returns the fields that were changed at the fridge and have not stayed so, and what they are now.
func replaced(agreed, changed, now fields) (lost, won fields) {
	lost, won = fields{}, fields{}
	for _, side := range []fields{changed, now} {
		for name := range side {
			if !bytes.Equal(changed[name], agreed[name]) && !bytes.Equal(changed[name], now[name]) {
				lost[name], won[name] = changed[name], now[name]
			}
		}
	}
	return lost, won
}

// tellOfLoss records, on both sides, a change made at the fridge that the cluster's replaced.
func (m *mirror[T, S]) tellOfLoss(ctx context.Context, p pair[T], lost, won fields) {
	lostText, _ := json.Marshal(lost) // they were read from JSON
	wonText, _ := json.Marshal(won)
	message := fmt.Sprintf("both sides changed while apart, and the cluster wins: %.400s, set at the fridge, is replaced by %.400s", lostText, wonText)
	m.link.Device.Events.Warn(p.device, "Replaced", message)
	now := metav1.Now()
	_, err := client.For(m.link.Cluster.Client, api.Events).Create(ctx, &api.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: m.link.Namespace, GenerateName: p.key.Name + "-"},
		InvolvedObject: api.ObjectReference{
			APIVersion: m.kind.GroupVersionKind().GroupVersion().String(), Kind: m.kind.Kind,
			Namespace: m.link.Namespace, Name: p.key.Name, UID: p.cluster.GetUID(),
		},
		Type: api.EventWarning, Reason: "Replaced", Message: message, Source: api.EventSource{Component: "fridge"},
		Count: 1, FirstTimestamp: &now, LastTimestamp: &now,
	})
	if err != nil {
		m.link.Device.Log.Warn("cannot tell the cluster what it replaced", "cause", err)
	}
}
