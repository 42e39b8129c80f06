# Built in: `fridge profile start cold-crash`. Setpoints are in °C.
apiVersion: fridge.internal/v1
kind: Profile
metadata:
  name: cold-crash
spec:
  displayName: Cold crash
  description: Chills as fast as the fridge can, and holds for two days from when it gets there.
  steps:
    - {name: Cold crash, setpoint: 2, waitUntilReached: true, hold: 2d}
