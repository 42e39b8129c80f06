# A kitchen fridge whose thermostat has died: one probe, the compressor, the light and a door switch.
# Try it with `fridge run --sim --config configs/kitchen.yaml`. Every key: docs/configuration.md.
unit: C

# The page is for this machine alone. `fridge flash` opens it to your network, behind a token:
# http:
#   listen: 0.0.0.0:8080

mqtt:
  url: embedded            # or off, or your own broker: tcp://broker.local:1883

fridges:
  - name: kitchen
    initial: {setpoint: 4C, mode: cool}   # only for the very first start; later, `fridge set 3`
    limits: {min: 1C, max: 8C}            # nobody can freeze the milk from a phone
    cutouts: {low: -3C, high: 15C}        # the compressor is cut at -3C, whatever asks for it
    probes:
      air: {}                             # the only probe on the bus needs no id
    relays:
      # Most relay boards close when the pin is low. Check yours with
      # `fridge doctor --click` before any mains is wired.
      compressor: {pin: GPIO5, activeLow: true}
      light: {pin: GPIO6, activeLow: true}
    door: {pin: GPIO22, openWhen: high}   # a reed switch between the pin and ground
    watts: {compressor: 70}               # from the rating plate, for the estimate of energy
    alarms:
      warm: {above: 8C}
      door: {delay: 5m}
    simulate: fridge
