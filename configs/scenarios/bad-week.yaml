# One thing after another goes wrong with a kitchen fridge, and each is mended.
days: 8
preset: fridge
probes: [air]
start: 4
room: {mean: 22, swing: 3}
doorOpeningsPerDay: 10
setpoints: [[0, 4]]
faults:
  - {day: 1.5, kind: probe-unplugged, for: 12h}
  - {day: 3, kind: door-open, for: 40m}
  - {day: 4, kind: power-cut, for: 4h}
  - {day: 5, kind: compressor-dead, for: 6h}
  - {day: 6.5, kind: relay-welded, part: compressor, for: 3h}
