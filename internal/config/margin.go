package config

// DefaultAlarmMargin is how far from the setpoint the temperature alarms fire unless the file says, in kelvin.
const DefaultAlarmMargin = 4.0
