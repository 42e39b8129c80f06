fridges:
  - name: cave
    initial: {setpoint: 12C, mode: cool}
    probes:
      air: {}
    relays:
      compressor: {pin: GPIO5, activeLow: true}
    switches:                      # relays that the fridge leaves to its clients
      fresh-air: {pin: GPIO13, activeLow: true}
