# 20 litres of ale: four days at 18 °C, a ramp to 21 °C, and a cold crash on day 8.
# Try `strategy: hysteresis`, or `probes: [contents]`, and compare the summaries.
days: 12
mode: auto
strategy: predictive
probes: [air, contents]        # what the controller may see
start: 22                      # every part, °C
room: {mean: 22, swing: 4}     # mean + swing·sin(2π·day)
exothermW: 6                   # × exp(−(day − 2)²), into the contents
doorOpeningsPerDay: 0
setpoints: [[0, 18], [4, 18], [6, 21], [8, 21], [8, 4]]   # [day, °C], joined by straight lines
plant: {evaporatorJK: 3000, airJK: 6000, contentsJK: 84000, roomWK: 1.7, evaporatorWK: 4, contentsWK: 3.6, coolingW: 60, heaterW: 50}
