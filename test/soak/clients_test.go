package soak

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"testing"

	paho "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/fridge/fridge/test/internal/harness"
)

const objects = "/apis/fridge.internal/v1/namespaces/default/"

var streams = []string{objects + "doors?watch=true", objects + "thermostats?watch=true", objects + "relays?watch=true", "/fridge?watch=true"}

// stalledClients have asked for everything, and read nothing.
type stalledClients []net.Conn

func (c *stalledClients) hangUp(keep int) {
	for ; len(*c) > keep; *c = (*c)[1:] {
		_ = (*c)[0].Close()
	}
}

// stall adds a stalled watcher and a stalled subscriber. Each stays for longer than the fridge has patience.
func (s *soak) stall() {
	s.stalled = append(s.stalled, s.openStream(), s.subscribeToEverything())
	s.stalled.hangUp(60)
}

// comeAndGo has clients vanish without a word, and objects with ever new names come and go.
func (s *soak) comeAndGo(round int) {
	vanishing := stalledClients{s.openStream(), s.openStream(), s.subscribeToEverything()}
	defer vanishing.hangUp(0)

	name := fmt.Sprint("hatch-", round)
	door := `{"apiVersion": "fridge.internal/v1", "kind": "Door", "metadata": {"name": "` + name + `"}, "spec": {"open": true}}`
	if status, body := s.fridge.Do("POST", objects+"doors", door, "Content-Type", "application/json"); status != 201 {
		s.Fatalf("creating %s: %d %s", name, status, body)
	}
	if status, body := s.fridge.Do("DELETE", objects+"doors/"+name, ""); status != 200 {
		s.Fatalf("deleting %s: %d %s", name, status, body)
	}
}

func TestAStalledSubscriberHoldsUpNoCommand(t *testing.T) {
	t.Parallel()
	s := start(t)
	harness.AwaitListener(t, s.broker)
	defer func() { s.stalled.hangUp(0) }()
	s.stalled = append(s.stalled, s.subscribeToEverything())
	if _, err := io.ReadFull(s.stalled[0], make([]byte, 9)); err != nil { // its CONNACK and SUBACK
		t.Fatal(err)
	}
	client := s.connect()
	defer client.Disconnect(100)
	for range 16 { // more than the kernel buffers
		s.await(client.Publish("camera", 1, false, make([]byte, 500_000)))
	}
	s.round("left", "right")
}

func TestASubscriberThatAcknowledgesNothingIsDropped(t *testing.T) {
	t.Parallel()
	s := start(t)
	harness.AwaitListener(t, s.broker)
	var dropped atomic.Bool
	silent := s.subscribeToEverything()
	defer func() { _ = silent.Close() }()
	go func() {
		_, _ = io.Copy(io.Discard, silent)
		dropped.Store(true)
	}()
	client := s.connect()
	defer client.Disconnect(100)
	harness.Eventually(t, "the broker to hang up", func() bool {
		for range 10 {
			s.await(client.Publish("chatter", 1, false, "hello"))
		}
		return dropped.Load()
	})
}

func TestLittleIsKeptForASubscriberThatIsAway(t *testing.T) {
	t.Parallel()
	s := start(t)
	harness.AwaitListener(t, s.broker)
	var received atomic.Int64
	absent := paho.NewClient(paho.NewClientOptions().AddBroker("tcp://" + s.broker).SetClientID("absent").SetCleanSession(false).
		SetDefaultPublishHandler(func(paho.Client, paho.Message) { received.Add(1) }))
	s.await(absent.Connect())
	s.await(absent.Subscribe("chatter", 1, nil))
	absent.Disconnect(1000)
	client := s.connect()
	defer client.Disconnect(100)
	for range 2000 {
		s.await(client.Publish("chatter", 1, false, "hello"))
	}
	s.await(absent.Connect())
	defer absent.Disconnect(100)
	s.await(absent.Unsubscribe("chatter")) // answered after what was kept
	harness.Eventually(t, "the messages that were kept", func() bool { return received.Load() >= 1000 })
	if received.Load() > 1100 {
		t.Errorf("%d messages were kept", received.Load())
	}
}

func (s *soak) openStream() net.Conn {
	request := "GET " + streams[s.random.IntN(len(streams))] + " HTTP/1.1\r\nHost: " + s.fridge.Address + "\r\n\r\n"
	return s.dial(s.fridge.Address, []byte(request))
}

func (s *soak) subscribeToEverything() net.Conn {
	connect := &packets.ConnectPacket{
		FixedHeader: packets.FixedHeader{MessageType: packets.Connect}, ProtocolName: "MQTT", ProtocolVersion: 4,
		CleanSession: true, ClientIdentifier: fmt.Sprint("stalled-", s.connections),
	}
	subscribe := &packets.SubscribePacket{
		FixedHeader: packets.FixedHeader{MessageType: packets.Subscribe, Qos: 1}, MessageID: 1, Topics: []string{"#"}, Qoss: []byte{1},
	}
	var opening bytes.Buffer
	if err := errors.Join(connect.Write(&opening), subscribe.Write(&opening)); err != nil {
		s.Fatal(err)
	}
	return s.dial(s.broker, opening.Bytes())
}

func (s *soak) dial(address string, opening []byte) net.Conn {
	s.connections++
	connection, err := net.Dial("tcp", address)
	if err != nil {
		s.Fatal(err)
	}
	_, err = connection.Write(opening)
	if err := errors.Join(err, connection.(*net.TCPConn).SetReadBuffer(4096)); err != nil {
		s.Fatal(err)
	}
	return connection
}
