// Command echo answers a door command with a state, and does nothing else: no MQTT client can be much quicker.
package main

import (
	"fmt"
	"log"
	"os"

	paho "github.com/eclipse/paho.mqtt.golang"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: echo BROKER-URL")
	}
	client := paho.NewClient(paho.NewClientOptions().AddBroker(os.Args[1]))
	await(client.Connect())
	await(client.Subscribe("echo/kitchen/set/door", 1, func(_ paho.Client, message paho.Message) {
		client.Publish("echo/kitchen/state", 0, true, fmt.Sprintf(`{"light":%v}`, string(message.Payload()) == "open"))
	}))
	select {}
}

func await(token paho.Token) {
	if token.Wait(); token.Error() != nil {
		log.Fatal(token.Error())
	}
}
