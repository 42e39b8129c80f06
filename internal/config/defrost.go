package config

import (
	"time"

	"github.com/fridge/fridge/api"
)

// Defrost says when and how the evaporator is cleared of frost.
type Defrost struct {
	// Every is the time between defrosts, and CompressorHours the compressor's running
	// time between them. Whichever comes first counts; one of the two may be zero, for never.
	Every, CompressorHours time.Duration
	MaxDuration            time.Duration
	// EndTemperature, on the evaporator probe, ends a defrost early.
	EndTemperature float64
	// Drip holds the compressor after a defrost, and FanDelay then holds the fan.
	Drip, FanDelay time.Duration
}

func (d *Defrost) keys() []key {
	return []key{
		field("every", &d.Every, duration(time.Hour, 30*day)),
		field("compressorHours", &d.CompressorHours, hours(30*time.Minute, 30*day)),
		field("maxDuration", &d.MaxDuration, duration(time.Minute, 45*time.Minute)),
		field("endTemperature", &d.EndTemperature, temperatureIn(0, 30)).always(),
		field("drip", &d.Drip, duration(0, 30*time.Minute)).always(),
		field("fanDelay", &d.FanDelay, duration(0, 30*time.Minute)).always(),
	}
}

func (d *Defrost) defaults() {
	*d = Defrost{MaxDuration: 30 * time.Minute, EndTemperature: 8, Drip: 2 * time.Minute, FanDelay: 3 * time.Minute}
}

func (d *Defrost) check(at place) {
	if d.Every == 0 && d.CompressorHours == 0 {
		d.Every = 8 * time.Hour
	}
	if pause := d.MaxDuration + d.Drip; d.Every != 0 && pause >= d.Every && at.sound() {
		at.key("every").fail("%s leaves no time to cool, as maxDuration and drip take %s; make it longer",
			formatDuration(d.Every), formatDuration(pause))
	}
}

func (f *Fridge) checkDefrost(at place) {
	switch {
	case f.Defrost != nil && !f.Has(api.Compressor) && at.key("relays").sound():
		at.key("defrost").fail("needs a compressor under relays; add one, or remove defrost")
	case f.Defrost == nil && f.Has(api.DefrostHeater):
		at.key("relays").key("defrost").warn("stays off until the fridge has a defrost section, such as `defrost: {every: 8h}`")
	}
}
