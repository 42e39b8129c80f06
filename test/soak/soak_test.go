// Package soak floods the built binary, and checks that it stays bounded, obedient and safe.
// It takes a few seconds among the other tests, and half an hour under `make soak`.
package soak

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/fridge/fridge/test/internal/harness"
)

var length = flag.Duration("length", 5*time.Second, "how long to flood")

// The cut-outs are out of the compressors' reach, so that nothing may shorten a run.
const config = `
fridges:
  - &fridge
    name: left
    initial: {setpoint: 1, mode: cool}
    limits: {min: 1, max: 30}
    cutouts: {low: -50, high: 45}
    probes: {air: {id: 28-000000000001}}
    relays: {compressor: {pin: 5, activeLow: true}, heater: {pin: 6, activeLow: true}, light: {pin: 7, activeLow: true}}
    compressor: {minOn: 3m, minOff: 5m, changeover: 10m}
  - <<: *fridge
    name: right
    probes: {air: {id: 28-000000000002}, contents: {id: 28-000000000003}}
    relays: {compressor: {pin: 8, activeLow: true}, heater: {pin: 9, activeLow: true}, light: {pin: 10, activeLow: true}}
`

// soak is one device under a flood.
type soak struct {
	*testing.T
	fridge *harness.Fridge
	// mosquitto is nil with the embedded broker.
	mosquitto *harness.Mosquitto
	broker    string
	random    *rand.Rand
	stalled   stalledClients

	commands, connections, restarts int
}

func TestFloodThroughMosquitto(t *testing.T) {
	t.Parallel()
	mosquitto := harness.StartMosquitto(t, "set_tcp_nodelay true")
	s := start(t, "--mqtt", mosquitto.URL)
	s.mosquitto, s.broker = mosquitto, mosquitto.Address
	s.run()
}

func TestFloodThroughTheEmbeddedBroker(t *testing.T) {
	t.Parallel()
	start(t).run()
}

func start(t *testing.T, args ...string) *soak {
	fridge := harness.StartFridge(t, append(args, "--sim", "--speed", "60", "--config", harness.WriteFile(t, "fridge.yaml", config))...)
	return &soak{T: t, fridge: fridge, broker: fridge.Broker, random: rand.New(rand.NewPCG(1, 0))}
}

func (s *soak) run() {
	harness.AwaitListener(s, s.broker)
	s.round("left", "right")
	before := s.sample()

	var samples []sample
	for began, round := time.Now(), 0; time.Since(began) < *length || round < 3; round++ {
		pause := time.After(time.Second)
		if s.mosquitto != nil && round%40 == 1 {
			s.restartBrokerInMidFlood()
		}
		s.stall()
		s.comeAndGo(round)
		if round%2 == 0 {
			s.round("left", "right")
		} else {
			s.round("right", "left")
		}
		samples = append(samples, s.sample())
		<-pause
	}
	s.Logf("%d commands, %d connections, %d broker restarts, %v of CPU", s.commands, s.connections, s.restarts,
		harness.CPUOf(s, s.fridge.PID()).Round(time.Second))

	s.stalled.hangUp(0)
	s.checkBounds(before, samples)
	if status, body := s.fridge.Do("GET", "/healthz", ""); status != 200 {
		s.Errorf("/healthz: %d %s", status, body)
	}
	s.checkPins()
	if status := s.fridge.Stop(); status != 0 {
		s.Errorf("the fridge ended with status %d", status)
	}
}
