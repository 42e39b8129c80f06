package app

import (
	"github.com/fridge/fridge/internal/config"
	"github.com/fridge/fridge/internal/wiring"
)

type mqttParts struct{}

// addRemoteSensors puts the probes and the door that report over MQTT on a fridge's board.
func (a *App) addRemoteSensors(config.Fridge, *wiring.Board) {}

func (a *App) serveMQTT() error { return nil }
