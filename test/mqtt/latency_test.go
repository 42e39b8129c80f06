package mqtt

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/fridge/fridge/test/internal/harness"
)

// echoBroker in the environment turns the test binary into the bare echo, so that it is a process of its own, as the fridge is.
const echoBroker = "FRIDGE_TEST_ECHO_BROKER"

func TestMain(m *testing.M) {
	if url := os.Getenv(echoBroker); url != "" {
		echo(url)
	}
	os.Exit(m.Run())
}

func echo(url string) {
	client := paho.NewClient(paho.NewClientOptions().AddBroker(url))
	client.Connect().Wait()
	client.Subscribe("echo/kitchen/set/door", 1, func(_ paho.Client, message paho.Message) {
		client.Publish("echo/kitchen/state", 0, true, fmt.Sprintf(`{"light":%v}`, string(message.Payload()) == "open"))
	}).Wait()
	client.Publish("echo/kitchen/availability", 1, true, "online")
	select {}
}

// doorTimer times a door command until the state says that the light has followed.
func doorTimer(b *testing.B, url, prefix string) func(open bool) time.Duration {
	client, light := paho.NewClient(paho.NewClientOptions().AddBroker(url)), make(chan bool, 1024)
	client.Connect().Wait()
	b.Cleanup(func() { client.Disconnect(100) })
	client.Subscribe(prefix+"/kitchen/state", 0, func(_ paho.Client, message paho.Message) {
		light <- bytes.Contains(message.Payload(), []byte(`"light":true`))
	}).Wait()
	return func(open bool) time.Duration {
		time.Sleep(10 * time.Millisecond)
		began, patience := time.Now(), time.After(time.Minute)
		client.Publish(prefix+"/kitchen/set/door", 0, false, map[bool]string{true: "open", false: "closed"}[open])
		for {
			select {
			case on := <-light:
				if on == open {
					return time.Since(began)
				}
			case <-patience:
				b.Fatalf("the light of %s did not follow", prefix)
			}
		}
	}
}

// BenchmarkDoorToLight compares the fridge with a client that only answers, turn about on one Mosquitto.
func BenchmarkDoorToLight(b *testing.B) {
	for name, setting := range map[string]string{"default": "", "nodelay": "set_tcp_nodelay true"} {
		b.Run(name, func(b *testing.B) {
			broker := harness.StartMosquitto(b, setting)
			harness.StartFridge(b, "--sim", "--speed", "1", "--mqtt", broker.URL)
			harness.Start(b, []string{echoBroker + "=" + broker.URL}, os.Args[0])
			p := join(b, broker.Address)
			p.await(availabilityTopic, "online")
			p.await("echo/kitchen/availability", "online")
			p.leave()

			timeFridge, timeEcho := doorTimer(b, broker.URL, "fridge"), doorTimer(b, broker.URL, "echo")
			var fridge, bare []time.Duration
			for open := true; b.Loop(); open = !open {
				fridge, bare = append(fridge, timeFridge(open)), append(bare, timeEcho(open))
			}
			slices.Sort(fridge)
			slices.Sort(bare)
			for _, percent := range []int{50, 99} {
				at := len(fridge) * percent / 100
				b.ReportMetric(float64(fridge[at].Microseconds()), fmt.Sprintf("fridge-p%d-µs", percent))
				b.ReportMetric(float64(bare[at].Microseconds()), fmt.Sprintf("echo-p%d-µs", percent))
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
