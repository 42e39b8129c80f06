package emulated

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// relay is wired as in testdata/fridge.yaml.
type relay struct {
	name      string
	pin       int
	activeLow bool
}

var compressor, light = relay{"compressor", 5, true}, relay{"light", 17, false}

const doorPin = 22

// The BCM2837's GPIO registers.
const (
	functionSelect = 0x3f200000 // ten pins to a word, three bits each
	raise          = 0x3f20001c
	lower          = 0x3f200028
	levels         = 0x3f200034
)

// qtest reads or writes the machine's memory from outside, unknown to its kernel.
func (m *machine) qtest(format string, args ...any) (value uint64) {
	m.t.Helper()
	_, _ = fmt.Fprintf(m.bus, format+"\n", args...) // Flush reports the error
	if err := m.bus.Flush(); err != nil {
		m.t.Fatal(err)
	}
	reply, err := m.bus.ReadString('\n')
	rest, ok := strings.CutPrefix(reply, "OK")
	if err != nil || !ok {
		m.t.Fatalf("qtest answered %q, %v", reply, err)
	}
	value, _ = strconv.ParseUint(strings.TrimSpace(rest), 0, 64) // a write has none
	return value
}

// state is "on", "off", or "floating" for a pin that is no output.
func (m *machine) state(r relay) string {
	m.t.Helper()
	if m.qtest("readl %#x", functionSelect+r.pin/10*4)>>(r.pin%10*3)&7 != 1 {
		return "floating"
	}
	return r.meaning(m.qtest("readl %#x", levels)>>r.pin&1 == 1)
}

func (r relay) meaning(high bool) string {
	if high != r.activeLow {
		return "on"
	}
	return "off"
}

func (m *machine) awaitRelay(r relay, state, why string) {
	m.t.Helper()
	m.await(fmt.Sprintf("%s %s: %s", r.name, state, why), func() bool { return m.state(r) == state })
}

func (m *machine) expectRelay(r relay, state, why string) {
	m.t.Helper()
	if got := m.state(r); got != state {
		m.t.Errorf("%s: the %s is %s, want %s", why, r.name, got, state)
	}
}

func (m *machine) setDoor(open bool) {
	m.t.Helper()
	register := lower
	if open {
		register = raise
	}
	m.qtest("writel %#x %#x", register, 1<<doorPin)
}

// pinWrite is a level that the kernel put on a relay's pin.
type pinWrite struct {
	seconds float64
	state   string
}

// writes returns every level that a pin has been given since boot, however briefly, from the kernel's trace.
func (m *machine) writes(r relay) (writes []pinWrite) {
	m.t.Helper()
	base, err := strconv.Atoi(m.run("cat /sys/bus/platform/devices/3f200000.gpio/gpio/gpiochip*/base"))
	if err != nil {
		m.t.Fatal(err)
	}
	trace := m.run(fmt.Sprintf("grep 'gpio_value: %d set' /sys/kernel/tracing/trace", base+r.pin))
	for _, match := range regexp.MustCompile(`([0-9.]+): gpio_value: \d+ set (\d)`).FindAllStringSubmatch(trace, -1) {
		seconds, _ := strconv.ParseFloat(match[1], 64)
		writes = append(writes, pinWrite{seconds, r.meaning(match[2] == "1")})
	}
	return writes
}

// expectCleanStarts checks that a pin was first driven off, and then went on so many times, each after a rest.
func (m *machine) expectCleanStarts(r relay, starts int, rest float64) {
	m.t.Helper()
	writes := m.writes(r)
	if len(writes) == 0 || writes[0].state != "off" {
		m.t.Fatalf("the %s's pin did not begin off: %v", r.name, writes)
	}
	last, seen := writes[0], 0
	for _, w := range writes {
		if w.state == last.state {
			continue
		}
		if w.state == "on" {
			seen++
			if w.seconds-last.seconds < rest {
				m.t.Errorf("the %s went on after a rest of under %v s: %v", r.name, rest, writes)
			}
		}
		last = w
	}
	if seen != starts {
		m.t.Errorf("the %s went on %d times, want %d: %v", r.name, seen, starts, writes)
	}
}
