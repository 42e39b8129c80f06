# A fermentation chamber: a fridge with a heater inside, and a probe in the beer.
# Try it with `fridge run --sim --config configs/fermenter.yaml`. Every key: docs/configuration.md.
unit: C

fridges:
  - name: fermenter
    # The predictive strategy learns how the batch responds, and switches ahead of time.
    initial: {setpoint: 18C, mode: auto, strategy: predictive}
    limits: {min: 1C, max: 28C}           # from a cold crash to a saison
    cutouts: {low: -4C, high: 38C}        # the heater also needs a thermal cut-out of its own
    probes:
      # Put your own ids here: `fridge init` lists them, with live readings.
      contents: {id: 28-0316a2795aff}     # in a thermowell, or taped to the vessel under foam
      air: {id: 28-0417c1b2e0ff}
    relays:
      compressor: {pin: GPIO5, activeLow: true}
      heater: {pin: GPIO6, activeLow: true}
    compressor: {minOn: 3m, minOff: 5m, changeover: 10m}
    watts: {compressor: 70, heater: 50}
    alarms:
      warm: {by: 2C, delay: 30m}          # relative to the setpoint, so it follows a profile
      cold: {by: 2C, delay: 30m}
    simulate: fermenter
