package mqtt

import (
	"encoding/json"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/fridge/fridge/entry/mqtt/internal/homeassistant"
	"github.com/fridge/fridge/entry/panel"
)

const (
	retained = true
	fleeting = false
)

// retainedLeaves are the topics of a fridge that the broker keeps.
var retainedLeaves = []string{"state", "availability"}

// introduce publishes all that a newcomer needs, whether or not it has changed.
func (s *session) introduce() {
	s.mu.Lock()
	s.sent, s.described = panel.State{}, homeassistant.Fridge{}
	s.mu.Unlock()
	s.retract()
	s.publishChanges()
	s.publish(s.topic("availability"), 1, retained, []byte(online))
}

// publishChanges sends the state, if it is news. States and results go at QoS 0:
// an acknowledgement in flight can make a broker hold the next command back for
// 40 ms, and a state that is lost with its connection is sent again on the next.
func (s *session) publishChanges() {
	s.mu.Lock()
	defer s.mu.Unlock()
	state, err := s.Panel.State(s.fridge)
	if err != nil {
		return
	}
	// Home Assistant must know the unit and the profiles before it sees a state that has them.
	s.announce(state)
	if !state.Same(s.sent) {
		s.sent = state
		publishJSON(s, s.topic("state"), 0, retained, state)
		s.publishAlarms(state)
	}
}

// publishResult sends a result, after the state that shows the command's effect.
func (s *session) publishResult(result panel.Result) {
	if result.OK {
		s.publishChanges()
	}
	publishJSON(s, s.topic("result"), 0, fleeting, result)
}

func publishJSON[Document any](s *session, topic string, qos byte, retain bool, document Document) paho.Token {
	payload, err := json.Marshal(document)
	if err != nil {
		s.Log.Error("MQTT: cannot write the document for "+topic, "cause", err)
		return nil
	}
	return s.publish(topic, qos, retain, payload)
}

// publish does not wait for an answer: if the connection has failed, the session ends anyway, and the token is nil.
func (s *session) publish(topic string, qos byte, retain bool, payload []byte) paho.Token {
	if !s.client.IsConnectionOpen() {
		return nil
	}
	return s.client.Publish(topic, qos, retain, payload)
}
