package soak

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/fridge/fridge/test/internal/harness"
)

// The commands of a round. Those over MQTT go at once, and those over HTTP one after another.
const mqttBurst, httpBurst = 100, 15

// setting is a command, and also the part of the state that it decides.
type setting struct {
	Setpoint float64 `json:"setpoint"`
	Mode     string  `json:"mode"`
	Door     string  `json:"door"`
}

func (s *soak) nextCommand() (setting, []byte) {
	s.commands++
	next := setting{
		Setpoint: float64(1 + s.random.IntN(30)),
		Mode:     []string{"auto", "auto", "cool", "heat", "off"}[s.random.IntN(5)],
		Door:     []string{"open", "closed"}[s.random.IntN(2)],
	}
	payload, err := json.Marshal(next)
	if err != nil {
		s.Fatal(err)
	}
	return next, payload
}

func (want setting) inForce(state []byte) bool {
	var got struct {
		setting
		Light bool
	}
	return json.Unmarshal(state, &got) == nil && got.setting == want && got.Light == (want.Door == "open")
}

// round floods one fridge over MQTT and another over HTTP, and checks that each obeys its last command.
func (s *soak) round(overMQTT, overHTTP string) {
	client := s.connect()
	defer client.Disconnect(100)
	var accepted atomic.Int32
	s.await(client.Subscribe("fridge/"+overMQTT+"/result", 1, func(_ paho.Client, message paho.Message) {
		if strings.Contains(string(message.Payload()), `"ok":true`) {
			accepted.Add(1)
		}
	}))
	s.awaitRetained(client, overMQTT, "availability", func(payload []byte) bool { return string(payload) == "online" })

	last := map[string]setting{overMQTT: s.publishBurst(client, overMQTT)}
	for range httpBurst {
		next, payload := s.nextCommand()
		if status, body := s.fridge.Do("POST", "/fridge/"+overHTTP+"/set", string(payload)); status != 200 {
			s.Fatalf("%s: %d %s", payload, status, body)
		}
		last[overHTTP] = next
	}
	harness.Eventually(s, "a result for each command", func() bool { return accepted.Load() >= mqttBurst })

	for name, want := range last {
		s.awaitRetained(client, name, "state", want.inForce)
		harness.Eventually(s, fmt.Sprintf("%s to obey %+v", name, want), func() bool {
			_, state := s.fridge.Do("GET", "/fridge/"+name+"/state", "")
			return want.inForce([]byte(state))
		})
	}
}

func (s *soak) publishBurst(client paho.Client, name string) (last setting) {
	for range mqttBurst {
		var payload []byte
		last, payload = s.nextCommand()
		client.Publish("fridge/"+name+"/set", 1, false, payload)
	}
	return last
}

// restartBrokerInMidFlood loses commands and results on their way.
func (s *soak) restartBrokerInMidFlood() {
	client := s.connect()
	defer client.Disconnect(0)
	s.publishBurst(client, "left")
	time.Sleep(time.Duration(s.random.IntN(5000)) * time.Microsecond)
	s.mosquitto.Restart()
	s.restarts++

	// The results of commands that did arrive must not count for the next round, and they come ahead of this one's.
	after := s.connect()
	defer after.Disconnect(100)
	var answered atomic.Bool
	s.await(after.Subscribe("fridge/left/result", 1, func(_ paho.Client, message paho.Message) {
		if strings.Contains(string(message.Payload()), "after the restart") {
			answered.Store(true)
		}
	}))
	s.awaitRetained(after, "left", "availability", func(payload []byte) bool { return string(payload) == "online" })
	after.Publish("fridge/left/set", 1, false, `{"door": "closed", "id": "after the restart"}`)
	harness.Eventually(s, "a result after the broker's restart", answered.Load)
}

func (s *soak) connect() paho.Client {
	s.connections++
	client := paho.NewClient(paho.NewClientOptions().AddBroker("tcp://" + s.broker).SetAutoReconnect(false))
	s.await(client.Connect())
	return client
}

func (s *soak) await(token paho.Token) {
	s.Helper()
	if !token.WaitTimeout(time.Minute) || token.Error() != nil {
		s.Fatalf("the broker did not answer: %v", token.Error())
	}
}

func (s *soak) awaitRetained(client paho.Client, name, leaf string, good func(payload []byte) bool) {
	s.Helper()
	topic := "fridge/" + name + "/" + leaf
	var latestIsGood atomic.Bool
	s.await(client.Subscribe(topic, 0, func(_ paho.Client, message paho.Message) { latestIsGood.Store(good(message.Payload())) }))
	harness.Eventually(s, "the right message on "+topic, latestIsGood.Load)
}
