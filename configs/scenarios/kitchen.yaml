# A kitchen fridge with one probe in its air, a busy door, and the week's shopping on day 2.
days: 4
preset: fridge
probes: [air]
start: 4
room: {mean: 22, swing: 3}
doorOpeningsPerDay: 20
setpoints: [[0, 4]]
faults:
  - {day: 2.4, kind: warm-groceries}
