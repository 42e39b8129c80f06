fridges:
  - name: kitchen
    initial: {setpoint: 4C, mode: cool}
    probes: {air: {}}
    relays:
      compressor: {pin: GPIO5, activeLow: true}
      light: {pin: GPIO17, activeLow: false}
    door: {pin: GPIO22, openWhen: high}
    compressor: {minOn: 1s, minOff: 3s}
