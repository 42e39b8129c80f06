package cluster

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fridge/fridge/api"
	"github.com/fridge/fridge/controllers"
	"github.com/fridge/fridge/entry/client"
)

// Link joins a device to its namespace in a cluster.
type Link struct {
	// Device writes as a client does, through all of the entry's admission.
	Device, Cluster controllers.Env
	Namespace       string
	// Labels go on everything that the device puts in the cluster.
	Labels map[string]string
	// Fridges names the device's own.
	Fridges []string
}

// Has reports whether the device has a fridge of that name.
func (l Link) Has(fridge string) bool { return slices.Contains(l.Fridges, fridge) }

const (
	renewEvery = 40 * time.Second
	renewRetry = 10 * time.Second
	// SilentAfter is three missed renewals.
	SilentAfter = 3 * renewEvery
)

// KeepLease renews the device's Lease until ctx ends, and tells report how each try went.
func (l Link) KeepLease(ctx context.Context, report func(error)) {
	for {
		wait, err := renewEvery, l.renew(ctx)
		if ctx.Err() != nil {
			return
		}
		if report(err); err != nil {
			wait = renewRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (l Link) renew(ctx context.Context) error {
	leases, key := client.For(l.Cluster.Client, api.Leases), api.Key{Namespace: l.Namespace, Name: api.DeviceLease}
	spec := api.LeaseSpec{HolderIdentity: l.Namespace, LeaseDurationSeconds: int32(SilentAfter / time.Second), RenewTime: new(metav1.NowMicro())}
	_, err := leases.Change(ctx, key, func(lease *api.Lease) { lease.Spec = spec })
	if apierrors.IsNotFound(err) {
		_, err = leases.Create(ctx, &api.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Spec: spec})
	}
	if apierrors.IsUnauthorized(err) {
		return errors.New("it does not accept this device's token; enroll the device again")
	}
	return err
}
