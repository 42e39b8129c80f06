package cooling

import "github.com/fridge/fridge/api"

// wary are the alarms that can come with a precaution.
var wary = []api.AlarmType{api.AlarmProbeFrozen, api.AlarmCoolingNoEffect, api.AlarmHeatingNoEffect}

func (o *overrides) active(fridge api.Key, name api.AlarmType) *api.Alarm {
	if alarm, found := o.alarms.Get(api.Part(fridge, name)); found && alarm.Status.Active {
		return alarm
	}
	return nil
}

// distrusts reports whether a probe's readings are to count as lost, because it has fallen out or frozen.
func (o *overrides) distrusts(fridge api.Key, probe api.Role) bool {
	for _, name := range wary {
		if alarm := o.active(fridge, name); alarm != nil && alarm.Status.Precaution == api.DistrustProbe && alarm.Status.Probe == probe {
			return true
		}
	}
	return false
}

// takePrecautions keeps the heater off while an alarm asks for it, and names the alarm in the reason.
func (o *overrides) takePrecautions(s situation, d decision) decision {
	for _, name := range wary {
		switch alarm := o.active(api.KeyOf(s.fridge), name); {
		case alarm == nil || alarm.Status.Precaution == "":
		case d.heater:
			d.heater, d.lapses, d.reason = false, 0, "the heater is locked out by the alarm "+string(name)
			return d
		case alarm.Status.Precaution == api.DistrustProbe:
			d.reason += "; see the alarm " + string(name)
			return d
		}
	}
	return d
}
