package kubernetes

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/fridge/fridge/test/internal/harness"
)

var cheeseResource = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "cheeses"}

// source is a ListWatch that notes how it is used.
type source struct {
	cache.ListWatch
	watchList bool

	mu    sync.Mutex
	calls []string
}

func (s *source) IsWatchListSemanticsUnSupported() bool { return !s.watchList }

func (s *source) note(call string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
}

func (s *source) noted() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.calls, ", ")
}

func TestClientGoInformer(t *testing.T) {
	t.Parallel()
	for name, opening := range map[string]string{"watch-list": "watch-list, add brie", "list then watch": "list"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fridge, s := startFridge(t)
			s.must(t, http.MethodPost, cheeses, cheese("brie", `"aged":"yes"`, `"days":1`))
			s.must(t, http.MethodPost, cheeses, cheese("feta", "", `"days":1`))
			from := &source{watchList: name == "watch-list"}
			informer := startInformer(t, fridge, from)
			holds := func(keys ...string) {
				t.Helper()
				harness.Eventually(t, "the cache to hold "+strings.Join(keys, " and "), func() bool {
					return slices.Equal(slices.Sorted(slices.Values(informer.GetStore().ListKeys())), keys)
				})
			}
			holds("default/brie")
			s.must(t, http.MethodPatch, cheeses+"/feta", `{"metadata":{"labels":{"aged":"yes"}}}`)
			s.must(t, http.MethodPatch, cheeses+"/brie", `{"metadata":{"labels":null}}`)
			holds("default/feta")
			harness.Eventually(t, "the handler", func() bool { return strings.HasSuffix(from.noted(), "add feta, delete brie") })
			if calls := from.noted(); !strings.HasPrefix(calls, opening) || from.watchList && strings.Contains(", "+calls, ", list") {
				t.Errorf("the informer went: %s", calls)
			}

			fridge.Restart()
			s.must(t, http.MethodDelete, cheeses+"/feta", "")
			s.must(t, http.MethodPost, cheeses, cheese("gouda", `"aged":"yes"`, `"days":1`))
			holds("default/gouda")
		})
	}
}

func startInformer(t *testing.T, fridge *harness.Fridge, from *source) cache.SharedInformer {
	resource := dynamic.NewForConfigOrDie(&rest.Config{Host: fridge.URL}).Resource(cheeseResource)
	from.ListWithContextFunc = func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		from.note("list")
		options.LabelSelector = "aged=yes"
		return resource.List(ctx, options)
	}
	from.WatchFuncWithContext = func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		if options.SendInitialEvents != nil {
			from.note("watch-list")
		}
		options.LabelSelector = "aged=yes"
		return resource.Watch(ctx, options)
	}
	informer := cache.NewSharedInformer(from, &unstructured.Unstructured{}, 0)
	name := func(seen any) string {
		key, _ := cache.DeletionHandlingMetaNamespaceKeyFunc(seen)
		return strings.TrimPrefix(key, "default/")
	}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(seen any) { from.note("add " + name(seen)) },
		DeleteFunc: func(seen any) { from.note("delete " + name(seen)) },
	})
	check(t, err)
	go informer.RunWithContext(t.Context())
	harness.Eventually(t, "the informer to sync", informer.HasSynced)
	return informer
}

func TestClientGoResumesFromABookmark(t *testing.T) {
	t.Parallel()
	fridge, s := startFridge(t)
	resource := dynamic.NewForConfigOrDie(&rest.Config{Host: fridge.URL}).Resource(cheeseResource)
	stream, err := resource.Watch(t.Context(), metav1.ListOptions{AllowWatchBookmarks: true, LabelSelector: "aged", TimeoutSeconds: new(int64(1))})
	check(t, err)
	var version string
	for event := range stream.ResultChan() {
		if event.Type != watch.Bookmark {
			t.Fatalf("got %v", event)
		}
		version = event.Object.(*unstructured.Unstructured).GetResourceVersion()
	}
	s.must(t, http.MethodPost, cheeses, cheese("brie", "", `"days":1`))
	s.must(t, http.MethodDelete, cheeses+"/brie", "")
	stream, err = resource.Watch(t.Context(), metav1.ListOptions{ResourceVersion: version, TimeoutSeconds: new(int64(30))})
	check(t, err)
	defer stream.Stop()
	if first, second := <-stream.ResultChan(), <-stream.ResultChan(); first.Type != watch.Added || second.Type != watch.Deleted {
		t.Errorf("from the bookmark %q came %v and %v", version, first, second)
	}
}
