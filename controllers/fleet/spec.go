package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/entry/client"
)

var errMoved = errors.New("the spec changed while it was being copied")

// settle brings the two specs into step, and leaves the pair as they then are.
func (m *mirror[T, S]) settle(ctx context.Context, p *pair[T], memo *memo[S]) error {
	agreed := memo.agreed
	clusterChanged := p.inCluster && (agreed == nil || !sameJSON(*m.spec(p.cluster), agreed.Cluster))
	deviceChanged := p.onDevice && (agreed == nil || agreed.Absent || !sameJSON(*m.spec(p.device), agreed.Device))
	retry := p.inCluster && agreed != nil && agreed.Refusal != "" && !memo.tried

	switch {
	case !p.onDevice:
		return m.settleMissing(ctx, p, memo, clusterChanged || retry)
	case !p.inCluster && agreed != nil && agreed.FromCluster && !deviceChanged && m.disposable != nil && m.disposable(p.device):
		if err := m.device.Delete(ctx, p.key); err != nil {
			return err
		}
		p.onDevice = false
		memo.forget()
		return nil
	case !p.inCluster:
		return m.sendUp(ctx, p, memo) // new here, or deleted there, which must never stop a fridge
	case m.twoWay && (clusterChanged || retry && !deviceChanged):
		return m.bringDown(ctx, p, memo, deviceChanged)
	case clusterChanged || deviceChanged:
		return m.sendUp(ctx, p, memo)
	}
	return m.writeCluster(ctx, p, *m.spec(p.cluster)) // at most the labels are missing
}

// settleMissing is for an object that the device does not have.
func (m *mirror[T, S]) settleMissing(ctx context.Context, p *pair[T], memo *memo[S], clusterChanged bool) error {
	switch {
	case !p.inCluster:
		memo.forget()
	case m.twoWay && m.stranger == nil && clusterChanged:
		return m.bringDown(ctx, p, memo, false)
	case memo.agreed == nil || memo.agreed.Absent:
		// It never was this device's, so it is not this device's to delete.
	case m.stranger != nil && m.link.Has(p.key.Name):
		// The body controller is about to put it back.
	default:
		if err := m.cluster.Delete(ctx, api.KeyOf(p.cluster)); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		p.inCluster = false
		memo.forget()
	}
	return nil
}

func (m *mirror[T, S]) sendUp(ctx context.Context, p *pair[T], memo *memo[S]) error {
	spec := *m.spec(p.device)
	memo.sentSpec = time.Now()
	if err := m.writeCluster(ctx, p, spec); err != nil {
		return err
	}
	return memo.agree(agreement[S]{Device: spec, Cluster: *m.spec(p.cluster)})
}

// writeCluster gives the cluster's object a spec and the device's labels. It carries over
// nothing else: with the device's owner references, the cluster would collect it.
func (m *mirror[T, S]) writeCluster(ctx context.Context, p *pair[T], spec S) error {
	written, err := m.write(ctx, m.cluster, m.clusterKey(p.key), p.cluster, p.inCluster, func(object T) {
		*m.spec(object) = spec
		object.SetLabels(labels.Merge(object.GetLabels(), m.link.Labels))
	})
	if err == nil {
		p.cluster, p.inCluster = written, true
	}
	return err
}

// write edits the object that was seen, or creates one. It leaves alone a spec that someone has changed since.
func (m *mirror[T, S]) write(ctx context.Context, to client.Typed[T], key api.Key, seen T, exists bool, edit func(T)) (T, error) {
	if !exists {
		made := m.kind.New().(T)
		made.SetNamespace(key.Namespace)
		made.SetName(key.Name)
		edit(made)
		return to.Create(ctx, made)
	}
	moved := false
	written, err := to.Change(ctx, key, func(object T) {
		if moved = !sameJSON(*m.spec(object), *m.spec(seen)); !moved {
			edit(object)
		}
	})
	if err == nil && moved {
		err = errMoved
	}
	return written, err
}

// bringDown puts the cluster's spec to the entry, as any client would.
func (m *mirror[T, S]) bringDown(ctx context.Context, p *pair[T], memo *memo[S], deviceChanged bool) error {
	before, wanted := *p, *m.spec(p.cluster)
	spec := wanted
	if m.incoming != nil && p.onDevice && memo.agreed != nil && memo.agreed.Refusal == "" {
		spec = m.incoming(wanted, memo.agreed.Cluster)
	}
	agreed := agreement[S]{Cluster: wanted, FromCluster: true}
	written, err := m.write(ctx, m.device, p.key, p.device, p.onDevice, func(object T) { *m.spec(object) = spec })
	switch {
	case err == nil:
		p.device, p.onDevice = written, true
	case apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err):
		agreed.Refusal, agreed.FromCluster, agreed.Absent = err.Error(), false, !p.onDevice
	default:
		return err
	}
	if p.onDevice {
		agreed.Device = *m.spec(p.device)
	}
	memo.tried = true
	if err := memo.agree(agreed); err != nil {
		return err
	}
	if deviceChanged && !sameJSON(*m.spec(before.device), agreed.Device) {
		m.tellOfLoss(ctx, before)
	}
	return nil
}

// tellOfLoss records, on both sides, a change made at the fridge that the cluster's replaced.
func (m *mirror[T, S]) tellOfLoss(ctx context.Context, p pair[T]) {
	lost, _ := json.Marshal(m.spec(p.device)) // it has been compared as JSON
	won, _ := json.Marshal(m.spec(p.cluster))
	message := fmt.Sprintf("both sides changed while apart, and the cluster wins: %.400s, set at the fridge, is replaced by %.400s", lost, won)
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

// agree notes that the two sides are in step. That goes to disk with the next change made at
// the fridge, which is the first moment at which losing it could make that change lose.
func (memo *memo[S]) agree(agreed agreement[S]) error {
	memo.agreed = &agreed
	return memo.slot.Save(agreed)
}

func (memo *memo[S]) forget() {
	memo.agreed = nil
	memo.slot.Clear()
}
