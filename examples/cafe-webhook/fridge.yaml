admission:
  - name: food-safety
    url: http://127.0.0.1:9443/validate   # or …/mutate, with `type: mutating`
    timeout: 2s
    failurePolicy: fail                   # while the webhook is down, settings stay as they are
fridges:
  - name: counter
    initial: {setpoint: 3C, mode: cool}
    probes:
      air: {}
    relays:
      compressor: {pin: GPIO5, activeLow: true}
      light: {pin: GPIO6, activeLow: true}
