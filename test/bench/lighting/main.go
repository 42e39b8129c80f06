//go:build bench

// Command lighting is the fridge's lighting controller, written with controller-runtime for a real cluster.
// It reads $KUBECONFIG, and prints "ready" once its caches have synced.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/fridge/fridge/api"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	config.QPS = -1 // or client-go would hold it to five writes a second
	m, err := manager.New(config, manager.Options{Scheme: newScheme(), Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	err = builder.ControllerManagedBy(m).For(&door{}).Watches(&relay{}, handler.EnqueueRequestsFromMapFunc(fridgeOf)).Complete(lighting{m.GetClient()})
	if err != nil {
		return err
	}
	if err := m.Add(manager.RunnableFunc(func(ctx context.Context) error { return announce(ctx, m) })); err != nil {
		return err
	}
	return m.Start(ctx)
}

func announce(ctx context.Context, m manager.Manager) error {
	for _, kind := range []client.Object{&door{}, &relay{}} {
		if _, err := m.GetCache().GetInformer(ctx, kind); err != nil { // it waits for the first list
			return err
		}
	}
	fmt.Println("ready")
	return nil
}

func fridgeOf(_ context.Context, part client.Object) []reconcile.Request {
	if fridge, isPart := api.FridgeOf(part); isPart {
		return []reconcile.Request{{NamespacedName: fridge}}
	}
	return nil
}

type lighting struct{ client.Client }

func (l lighting) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var (
		d     door
		light relay
	)
	if err := l.Get(ctx, request.NamespacedName, &d); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if err := l.Get(ctx, api.Part(request.NamespacedName, api.Light), &light); err != nil || light.Spec.Energized == d.Spec.Open {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	light.Spec.Energized = d.Spec.Open
	return reconcile.Result{}, l.Update(ctx, &light)
}
