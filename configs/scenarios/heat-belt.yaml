# A saison in a cold garage, warmed by a belt around the fermenter.
days: 8
preset: fermenter
plant: {heaterW: 40}
heatBelt: true
mode: auto
strategy: predictive
probes: [air, contents]
start: 20
room: {mean: 12, swing: 4}
exothermW: 6
setpoints: [[0, 20], [2, 20], [5, 25]]
