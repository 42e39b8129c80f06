package pi

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/gpio/gpiotest"
)

// fakeChip stands in for the kernel. The tests in test/emulated use the real one.
type fakeChip struct {
	outputs map[int]*gpiotest.Pin
	contact *contact
	closed  bool
}

func (c *fakeChip) output(bcm int, rest gpio.Level) (gpio.PinOut, error) {
	c.outputs[bcm] = &gpiotest.Pin{L: rest}
	return c.outputs[bcm], nil
}
func (c *fakeChip) input(int) (gpio.PinIn, bool, error) { return c.contact, true, nil }
func (c *fakeChip) Close() error                        { c.closed = true; return nil }

// contact is a door switch. With no channel for edges, waiting for one fails at once.
type contact struct {
	gpio.PinIn
	high  atomic.Bool
	reads atomic.Int32
	edges chan struct{}
}

func (c *contact) Read() gpio.Level {
	c.reads.Add(1)
	return gpio.Level(c.high.Load())
}

func (c *contact) WaitForEdge(timeout time.Duration) bool {
	if c.edges == nil {
		return false
	}
	select {
	case <-c.edges:
		return true
	case <-time.After(timeout):
		return false
	}
}

func (c *contact) hold(high bool, d time.Duration) {
	c.high.Store(high)
	select {
	case c.edges <- struct{}{}:
	default:
	}
	time.Sleep(d)
}

func TestARelayStartsAndEndsOff(t *testing.T) {
	for activeLow, off := range map[bool]gpio.Level{true: gpio.High, false: gpio.Low} {
		chip := &fakeChip{outputs: map[int]*gpiotest.Pin{}}
		header := &GPIO{chip: chip}
		relay, err := header.Relay(5, activeLow)
		if err != nil || chip.outputs[5].L != off {
			t.Fatalf("activeLow %v: not off at first: %v", activeLow, err)
		}
		if err := relay.Set(true); err != nil || chip.outputs[5].L == off {
			t.Fatalf("activeLow %v: not switched on: %v", activeLow, err)
		}
		for _, bcm := range []int{5, -1, 28} {
			if _, err := header.Relay(bcm, activeLow); err == nil {
				t.Errorf("claimed GPIO%d", bcm)
			}
		}
		if err := header.Close(); err != nil || chip.outputs[5].L != off || !chip.closed {
			t.Fatalf("activeLow %v: not off and released at the end: %v", activeLow, err)
		}
		if _, err := header.Relay(6, activeLow); err == nil {
			t.Error("claimed a pin after Close")
		}
	}
}

func TestTheDoorIsDebounced(t *testing.T) {
	for _, c := range []struct {
		name                string
		edges, openWhenHigh bool
		delay               time.Duration
	}{
		{"by edges", true, true, 70 * time.Millisecond},
		{"by polling, open when low", false, false, 270 * time.Millisecond},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pin, open := &contact{}, c.openWhenHigh
				if c.edges {
					pin.edges = make(chan struct{}, 16)
				}
				pin.high.Store(!open)
				header := &GPIO{chip: &fakeChip{contact: pin}}
				door, err := header.Door(22, c.openWhenHigh)
				if err != nil {
					t.Fatal(err)
				}
				var mu sync.Mutex
				var reports []bool
				stop := door.Watch(func(open bool) {
					mu.Lock()
					defer mu.Unlock()
					reports = append(reports, open)
				})
				expect := func(when string, want ...bool) {
					mu.Lock()
					defer mu.Unlock()
					if !slices.Equal(reports, want) {
						t.Errorf("%s: reported %v, want %v", when, reports, want)
					}
				}

				time.Sleep(time.Minute)
				expect("at rest", false)
				if reads := pin.reads.Load(); reads > 310 {
					t.Errorf("%d reads in a minute at rest", reads)
				}
				for range 50 {
					pin.hold(open, 23*time.Millisecond)
					pin.hold(!open, 23*time.Millisecond)
				}
				expect("while bouncing", false)
				pin.hold(open, c.delay)
				expect("opened", false, true)
				pin.hold(!open, c.delay)
				expect("shut", false, true, false)
				stop()
				pin.hold(open, time.Second)
				expect("stopped", false, true, false)

				door.Watch(func(bool) {}) // synctest fails if Close leaves it running
				if err := header.Close(); err != nil {
					t.Error(err)
				}
			})
		})
	}
}
