# Built in: `fridge profile start lager`. Setpoints are in °C.
apiVersion: fridge.internal/v1
kind: Profile
metadata:
  name: lager
spec:
  displayName: Lager
  description: Ferments cold, rests warm so that the yeast clears the diacetyl, then lagers for four weeks.
  steps:
    - {name: Ferment, setpoint: 10, waitUntilReached: true, hold: 8d}
    - {name: Diacetyl rest, setpoint: 17, ramp: 2d, waitUntilReached: true, hold: 3d}
    - {name: Lager, setpoint: 2, ramp: 5d, hold: 28d}
