package config

import "time"

const defaultAlarmDelay = 15 * time.Minute

// Alarms holds the settings of the alarms that have any. What is nil is for the alarm controller to choose.
type Alarms struct {
	Warm WarmAlarm
	Cold ColdAlarm
	Door DoorAlarm
	// Recovery is how far inside its limit a temperature must be for its alarm to clear, in kelvin.
	Recovery *float64
}

func (a *Alarms) keys() []key {
	return []key{
		field("warm", &a.Warm, section[WarmAlarm]()).always(),
		field("cold", &a.Cold, section[ColdAlarm]()).always(),
		field("door", &a.Door, section[DoorAlarm]()).always(),
		field("recovery", &a.Recovery, optional(difference(0, 10))),
	}
}

func (a *Alarms) defaults() {
	a.Warm.Delay, a.Cold.Delay, a.Door.Delay = defaultAlarmDelay, defaultAlarmDelay, defaultAlarmDelay
}

func (a *Alarms) check(at place) {
	if above, below := a.Warm.Above, a.Cold.Below; above != nil && below != nil && *below >= *above && at.sound() {
		at.key("cold").key("below").fail("%s must be colder than warm.above, %s, or one alarm would always be on",
			at.unit.Format(*below), at.unit.Format(*above))
	}
}

var (
	alarmMargin = optional(difference(0.1, 50))
	alarmDelay  = duration(0, day)
)

// WarmAlarm fires above a fixed temperature, or By kelvin above the setpoint. At most one is set.
type WarmAlarm struct {
	Above, By *float64
	Delay     time.Duration
}

func (w *WarmAlarm) keys() []key {
	return []key{
		field("above", &w.Above, optional(temperature)),
		field("by", &w.By, alarmMargin),
		field("delay", &w.Delay, alarmDelay).always(),
	}
}

func (w *WarmAlarm) check(at place) { at.exclusive("above", "by") }

// ColdAlarm fires below a fixed temperature, or By kelvin below the setpoint. At most one is set.
type ColdAlarm struct {
	Below, By *float64
	Delay     time.Duration
}

func (c *ColdAlarm) keys() []key {
	return []key{
		field("below", &c.Below, optional(temperature)),
		field("by", &c.By, alarmMargin),
		field("delay", &c.Delay, alarmDelay).always(),
	}
}

func (c *ColdAlarm) check(at place) { at.exclusive("below", "by") }

// DoorAlarm fires when the door has stood open for Delay.
type DoorAlarm struct{ Delay time.Duration }

func (d *DoorAlarm) keys() []key { return []key{field("delay", &d.Delay, alarmDelay).always()} }
