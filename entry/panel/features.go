package panel

import "github.com/fridge/fridge/api"

// Features are what a fridge has and can do, for whoever draws its controls.
type Features struct {
	Light, Compressor, Heater, Defrost bool
	// Profiles names those that can be started, and Alarms those that can be raised.
	Profiles, Alarms []string
}

// Features returns a fridge's features, or none if there is no such fridge.
func (p *Panel) Features(name string) Features {
	fridge, found := p.fridges.Get(api.Named(name))
	if !found {
		return Features{}
	}
	return Features{Light: fridge.Has(api.Light), Compressor: fridge.Has(api.Compressor), Heater: fridge.Has(api.Heater)}
}
