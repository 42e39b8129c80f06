//go:build bench

package bench

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kube "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/fridge/fridge/informer"
)

type item = *metav1.PartialObjectMetadata

const (
	cachedItems = 100
	// burst is too few for the fridge's informer to fold, so every handler gets every event on both sides.
	burst = 500
)

// feeder starts an informer whose handlers each call told for each event, and returns how to send it one.
type feeder func(ctx context.Context, handlers int, told func()) (send func(item))

// BenchmarkInformer feeds both informers the same objects from a channel.
func BenchmarkInformer(b *testing.B) {
	for _, handlers := range []int{1, 10, 100} {
		var rates, allocations [2][]float64
		for range 5 {
			for side, start := range []feeder{ourInformer, clientGoInformer} {
				rate, allocated := feed(b, start, handlers, 200_000/(1+handlers/10))
				rates[side], allocations[side] = append(rates[side], rate/1000), append(allocations[side], allocated)
			}
		}
		name := fmt.Sprintf("informer, handlers: %d; ", handlers)
		compare(name+"events a second", figure{median(rates[0]), "k"}, "client-go", figure{median(rates[1]), "k"}, atLeast(1))
		compare(name+"allocations an event", figure{value: median(allocations[0])}, "client-go", figure{value: median(allocations[1])}, atMost(1))
	}
}

func feed(b *testing.B, start feeder, handlers, events int) (perSecond, allocationsEach float64) {
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	var pending sync.WaitGroup
	send := start(ctx, handlers, pending.Done)
	items := make([]item, burst+events/burst*burst)
	for i := range items {
		items[i] = &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
			Namespace: "default", Name: "door-" + strconv.Itoa(i%cachedItems), ResourceVersion: strconv.Itoa(i + 2),
		}}
	}
	deliver := func(items []item) {
		for ; len(items) > 0; items = items[burst:] {
			pending.Add(burst * handlers)
			for _, next := range items[:burst] {
				send(next)
			}
			pending.Wait()
		}
	}
	deliver(items[:burst])
	items = items[burst:]

	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	began := time.Now()
	deliver(items)
	took := time.Since(began)
	runtime.ReadMemStats(&after)
	return float64(len(items)) / took.Seconds(), float64(after.Mallocs-before.Mallocs) / float64(len(items))
}

func ourInformer(ctx context.Context, handlers int, told func()) func(item) {
	source, factory := channelSource{ctx, make(chan item, burst)}, &informer.Factory{}
	shared := informer.For(factory, "items", source)
	for range handlers {
		shared.Handle(informer.Handler[item]{OnChange: func(informer.Change[item]) { told() }})
	}
	factory.Start(ctx)
	return func(next item) { source.items <- next }
}

type channelSource struct {
	ctx   context.Context
	items chan item
}

func (channelSource) List(context.Context) ([]item, string, error)                   { return nil, "1", nil }
func (s channelSource) Watch(context.Context, string) (informer.Stream[item], error) { return s, nil }
func (channelSource) Close()                                                         {}

func (s channelSource) Next() (informer.Event[item], error) {
	select {
	case next := <-s.items:
		return informer.Event[item]{Type: informer.Modified, Object: next, ResourceVersion: next.ResourceVersion}, nil
	case <-s.ctx.Done():
		return informer.Event[item]{}, s.ctx.Err()
	}
}

func clientGoInformer(ctx context.Context, handlers int, told func()) func(item) {
	events := make(chan watch.Event, burst)
	shared := cache.NewSharedInformer(listThenWatch{&cache.ListWatch{
		ListWithContextFunc: func(context.Context, metav1.ListOptions) (kube.Object, error) {
			return &metav1.PartialObjectMetadataList{ListMeta: metav1.ListMeta{ResourceVersion: "1"}}, nil
		},
		WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) {
			return watch.NewProxyWatcher(events), nil
		},
	}}, &metav1.PartialObjectMetadata{}, 0)
	for range handlers {
		// It fails only once the informer has stopped.
		_, _ = shared.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: func(any) { told() }, UpdateFunc: func(_, _ any) { told() }})
	}
	go shared.RunWithContext(ctx)
	return func(next item) { events <- watch.Event{Type: watch.Modified, Object: next} }
}

// listThenWatch keeps client-go from asking for the first list as a stream.
type listThenWatch struct{ *cache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }
