// Package mqtt tests the built program against real brokers and clients.
package mqtt

import (
	"encoding/json"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/fridge/fridge/entry/panel"
	"github.com/fridge/fridge/test/internal/harness"
)

const (
	stateTopic        = "fridge/kitchen/state"
	resultTopic       = "fridge/kitchen/result"
	availabilityTopic = "fridge/kitchen/availability"
)

// peer is another client of the broker, which hears every topic.
type peer struct {
	t      testing.TB
	client paho.Client

	mu    sync.Mutex
	heard map[string][]string
}

// join connects a peer, with a user and a password if there are any.
func join(t testing.TB, address string, login ...string) *peer {
	t.Helper()
	harness.AwaitListener(t, address)
	p := &peer{t: t, heard: map[string][]string{}}
	options := paho.NewClientOptions().AddBroker("tcp://" + address).SetAutoReconnect(false)
	if len(login) > 0 {
		options.SetUsername(login[0]).SetPassword(login[1])
	}
	p.client = paho.NewClient(options)
	p.wait(p.client.Connect())
	t.Cleanup(p.leave)
	p.wait(p.client.Subscribe("#", 0, func(_ paho.Client, message paho.Message) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.heard[message.Topic()] = append(p.heard[message.Topic()], string(message.Payload()))
	}))
	return p
}

func (p *peer) leave() { p.client.Disconnect(100) }

func (p *peer) wait(token paho.Token) {
	p.t.Helper()
	if !token.WaitTimeout(time.Minute) || token.Error() != nil {
		p.t.Fatalf("the broker failed: %v", token.Error())
	}
}

func (p *peer) publish(topic, payload string) { p.wait(p.client.Publish(topic, 1, false, payload)) }
func (p *peer) retain(topic, payload string)  { p.wait(p.client.Publish(topic, 1, true, payload)) }

func (p *peer) all(topic string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.heard[topic])
}

func (p *peer) last(topic string) (payload string, heard bool) {
	all := p.all(topic)
	if len(all) == 0 {
		return "", false
	}
	return all[len(all)-1], true
}

// await waits until a topic's last payload is the one wanted.
func (p *peer) await(topic, want string) {
	p.t.Helper()
	harness.Eventually(p.t, topic+" to say "+want, func() bool {
		payload, heard := p.last(topic)
		return heard && payload == want
	})
}

// command publishes, and returns the result that follows.
func (p *peer) command(topic, payload string) string {
	p.t.Helper()
	before := len(p.all(resultTopic))
	p.publish(topic, payload)
	harness.Eventually(p.t, "the result of "+topic, func() bool { return len(p.all(resultTopic)) > before })
	return p.all(resultTopic)[before]
}

func (p *peer) awaitState(what string, reached func(panel.State) bool) (state panel.State) {
	p.t.Helper()
	harness.Eventually(p.t, what, func() bool {
		payload, _ := p.last(stateTopic)
		state = panel.State{}
		return json.Unmarshal([]byte(payload), &state) == nil && reached(state)
	})
	return state
}

// settled returns once the broker has passed on all that it had for this peer.
func (p *peer) settled() {
	p.t.Helper()
	mark := time.Now().String()
	p.publish("test/mark", mark)
	p.await("test/mark", mark)
}

func mosquittoPub(t testing.TB, address string, args ...string) harness.Outcome {
	t.Helper()
	host, port, _ := net.SplitHostPort(address)
	return harness.Run(t, nil, harness.Need(t, "mosquitto_pub"), append([]string{"-h", host, "-p", port}, args...)...)
}

func awaitLog(t testing.TB, fridge *harness.Fridge, want string) {
	t.Helper()
	harness.Eventually(t, "the log to say "+want, func() bool { return strings.Contains(fridge.Output(), want) })
}

// kitchenConfig is a config with one plain fridge, after the lines given.
func kitchenConfig(t testing.TB, lines string) string {
	return harness.WriteFile(t, "fridge.yaml", lines+`
fridges:
  - name: kitchen
    probes: {air: {}}
    relays: {compressor: {pin: 5, activeLow: true}, light: {pin: 6, activeLow: true}}
`)
}
