# Moves every fridge labelled chain=cafes to 4 °C, four at a time.
apiVersion: fridge.internal/v1
kind: ThermostatPolicy
metadata: {name: cafes}
spec:
  selector:
    matchLabels: {chain: cafes}
  thermostat: {setpoint: 4, mode: Cool}
  maxInFlight: 4
  deadline: 6h
