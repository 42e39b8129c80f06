# A chest freezer that keeps kegs at serving temperature, in Fahrenheit.
# Try it with `fridge run --sim --config configs/keezer.yaml`. Every key: docs/configuration.md.
unit: F                    # every temperature in this file now needs its F or C
timezone: America/Chicago

fridges:
  - name: keezer
    initial: {setpoint: 38F, mode: cool, differential: 4F}
    limits: {min: 33F, max: 55F}
    cutouts: {low: 26F, high: 70F}        # the freezer could go far below this, and burst a keg
    probes:
      air: {}                             # hang it at half height, clear of the walls
    relays:
      compressor: {pin: GPIO5, activeLow: true}
      fan: {pin: GPIO6, activeLow: true}  # stirs the air, so that the taps are as cold as the kegs
    switches:
      tap-lights: {pin: GPIO7, activeLow: true}   # yours to switch: fridge/keezer/set/switch/tap-lights
    compressor:
      minOff: 10m                         # a freezer's compressor likes a long rest
      blindDuty: 8%                       # with the probe lost; a fridge's 15% could freeze the beer
    watts: {compressor: 100, fan: 3}
    simulate: keezer
