package homeassistant

import "encoding/json"

// Climate holds the keys of the thermostat's entity, which needs a topic for each thing that it shows.
type Climate struct {
	Modes           []string `json:"modes"`
	Min             float64  `json:"min_temp"`
	Max             float64  `json:"max_temp"`
	TemperatureUnit string   `json:"temperature_unit"`
	Step            float64  `json:"temp_step"`
	Precision       float64  `json:"precision"`

	CurrentTopic         string `json:"current_temperature_topic"`
	CurrentTemplate      string `json:"current_temperature_template"`
	SetpointTopic        string `json:"temperature_state_topic"`
	SetpointTemplate     string `json:"temperature_state_template"`
	SetpointCommandTopic string `json:"temperature_command_topic"`
	// SetpointCommandTemplate adds the unit, in case the config's has changed since Home Assistant heard it.
	SetpointCommandTemplate string `json:"temperature_command_template"`
	ModeTopic               string `json:"mode_state_topic"`
	ModeTemplate            string `json:"mode_state_template"`
	ModeCommandTopic        string `json:"mode_command_topic"`
	ActionTopic             string `json:"action_topic"`
	ActionTemplate          string `json:"action_template"`
}

func (f Fridge) climate() Component {
	state := f.topic("state")
	climate := &Climate{
		Min: f.Min, Max: f.Max, TemperatureUnit: f.Unit, Step: 0.1, Precision: 0.1,
		CurrentTopic: state, CurrentTemplate: "{{ value_json.temperature }}",
		SetpointTopic: state, SetpointTemplate: "{{ value_json.setpoint }}",
		SetpointCommandTopic: f.topic("set/setpoint"), SetpointCommandTemplate: "{{ value }}" + f.Unit,
		// To Home Assistant, auto means a schedule.
		ModeTopic: state, ModeTemplate: "{{ 'heat_cool' if value_json.mode == 'auto' else value_json.mode }}",
		ModeCommandTopic: f.topic("set/mode"),
		ActionTopic:      state, ActionTemplate: "{{ value_json.action }}",
	}
	if f.Unit == "F" {
		climate.Step = 0.5
	}
	for _, mode := range f.Modes {
		if mode == "auto" {
			mode = "heat_cool"
		}
		climate.Modes = append(climate.Modes, mode)
	}
	return Component{Platform: "climate", Name: json.RawMessage("null"), Icon: "mdi:fridge-outline", Climate: climate}
}
