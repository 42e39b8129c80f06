# Built in: `fridge profile start ale`. To make your own, copy this file, change
# its name and steps, and run `fridge profile apply FILE`. Setpoints are in °C.
apiVersion: fridge.internal/v1
kind: Profile
metadata:
  name: ale
spec:
  displayName: Ale
  description: Ferments cool for a clean taste, warms up to finish, then chills to clear.
  steps:
    - {name: Ferment, setpoint: 18, waitUntilReached: true, hold: 4d}
    - {name: Finish, setpoint: 21, ramp: 2d, hold: 4d}
    - {name: Cold crash, setpoint: 3, waitUntilReached: true, hold: 2d}
