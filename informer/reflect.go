package informer

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"time"
)

const (
	firstRetry   = 50 * time.Millisecond
	longestRetry = 10 * time.Second
)

// run lists, watches, and starts over whenever that fails. The caller has put a
// hold on the clock, which is let go only while waiting.
func (i *Informer[T]) run(ctx context.Context) {
	defer i.clock.Release()
	defer i.stop()
	retry := firstRetry
	for {
		progressed, err := i.listAndWatch(ctx)
		if ctx.Err() != nil {
			return
		}
		if progressed {
			i.log.Debug("watch lost, listing again", "cause", err)
			retry = firstRetry
			continue
		}
		level := slog.LevelDebug
		if retry == 4*firstRetry {
			level = slog.LevelWarn // once for each outage, and not for a hiccup
		}
		i.log.Log(ctx, level, "cannot list and watch", "cause", err, "retry", retry)
		i.sleep(ctx, retry-rand.N(retry/2)) // so that a fleet does not come back in step
		retry = min(2*retry, longestRetry)
	}
}

func (i *Informer[T]) listAndWatch(ctx context.Context) (progressed bool, err error) {
	objects, version, err := i.source.List(ctx)
	if err != nil {
		return false, err
	}
	i.log.Debug("list", "objects", len(objects), "resourceVersion", version)
	i.replace(objects)
	select {
	case <-i.synced:
	default:
		close(i.synced)
	}
	for ctx.Err() == nil {
		reached, err := i.watch(ctx, version)
		progressed = progressed || reached != version
		if !errors.Is(err, io.EOF) {
			return progressed, err
		}
		if reached == version {
			i.sleep(ctx, time.Second) // a server that hangs up at once must not be hammered
		}
		version = reached
	}
	return progressed, ctx.Err()
}

// watch applies events until the stream ends, and returns the version reached.
func (i *Informer[T]) watch(ctx context.Context, version string) (string, error) {
	i.log.Debug("watch", "resourceVersion", version)
	stream, err := i.source.Watch(ctx, version)
	if err != nil {
		return version, err
	}
	// From here it is the source that holds the clock, while it has events for us.
	i.clock.Release()
	defer stream.Close()
	defer i.clock.Hold()
	for {
		event, err := stream.Next()
		if err != nil {
			return version, err
		}
		i.apply(ctx, event)
		version = event.ResourceVersion
	}
}

func (i *Informer[T]) sleep(ctx context.Context, d time.Duration) {
	woken := make(chan struct{})
	timer := i.clock.AfterFunc(d, func() {
		i.clock.Hold()
		close(woken)
	})
	i.clock.Release()
	select {
	case <-woken:
	case <-ctx.Done():
		if timer.Stop() {
			i.clock.Hold()
		} else {
			<-woken
		}
	}
}
