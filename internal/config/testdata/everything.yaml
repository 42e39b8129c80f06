timezone: europe/berlin
http: {listen: "0.0.0.0:80", auth: always}
https: {listen: ":443", certFile: tls.crt, keyFile: /keys/tls.key}
mqtt:
  url: MQTTS://Broker.example
  listen: 127.0.0.1:1884
  prefix: home/cold/
  username: 007
  passwordFile: /pw
  caFile: /ca
  discovery: false
  discoveryPrefix: ha
admission:
  - {name: cafe, type: Mutating, url: "https://policy.example/secret", caFile: /ca, timeout: 2s, failurePolicy: Ignore}
notify:
  webhooks: [{url: "https://ntfy.example/secret?auth=secret", format: ntfy, tokenFile: /token}]
  heartbeat: {urlFile: /beat, every: 1m}
fleet: {kubeconfig: /kube, namespace: shop-1, labels: {example.com/floor: 1}}
oneWire: {pin: 17}
fridges:
  - name: cold-room
    initial: {setpoint: 38F, mode: off, differential: 3.6F, strategy: predictive}
    limits: {min: 32F, max: 50F}
    cutouts: {low: -3C}
    probes:
      air: {id: 28-0316a2795aff, offset: -0.9F}
      room: {topic: zigbee/room, field: temperature, expire: 1h, unit: C}
    relays:
      compressor: {pin: GPIO4, activeLow: true}
      defrost: {pin: GPIO23, activeLow: false}
    switches:
      vent: {pin: GPIO24, activeLow: false}
    door: {topic: zigbee/door, field: contact, invert: true, expire: 1d}
    compressor: {minOn: 1.5m, minOff: 6m, changeover: 1h30m, blindDuty: 15%}
    watts: {compressor: 70, defrost: 150W}
    defrost: {every: 6h, compressorHours: 4, maxDuration: 20m, endTemperature: 50F, drip: 0s, fanDelay: 1m}
    alarms:
      warm: {above: 41F, delay: 1h}
      cold: {by: 3K}
      door: {delay: 2m}
      recovery: 0.5C
    simulate: slow-coil
unit: F
