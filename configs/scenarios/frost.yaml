# A freezer whose coil ices up. Remove the defrost line to see it lose the fight.
days: 10
preset: keezer
plant: {contentsJK: 60000}
relays: [compressor, defrost]
probes: [air, evaporator]
frost: true
defrost: {every: 8h}
start: -18
doorOpeningsPerDay: 10
setpoints: [[0, -18]]
