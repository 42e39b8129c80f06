# Alert rules for fridges that Prometheus scrapes as the job "fridge". See docs/metrics.md.
# The fridge judges temperatures itself, as it knows of defrosts and new setpoints; these rules
# pass its alarms on, and cover what it cannot report: that it has gone silent.
groups:
  - name: fridge
    rules:
      - alert: FridgeUnreachable
        expr: up{job="fridge"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Check its power, its network and the token."

      - alert: FridgeAlarm
        expr: fridge_alarm_active == 1 unless fridge_alarm_acknowledged == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.fridge }} has the alarm {{ $labels.alarm }}."

      - alert: FridgeFarFromSetpoint
        expr: |
          (
            (fridge_temperature_celsius - fridge_setpoint_celsius > 5)
              and ignoring (mode) (fridge_mode{mode=~"cool|auto"} == 1)
          ) or (
            (fridge_setpoint_celsius - fridge_temperature_celsius > 5)
              and ignoring (mode) (fridge_mode{mode!="off"} == 1)
          )
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.fridge }} is {{ printf "%.1f" $value }} K from its setpoint.'

      - alert: FridgeProbeLost
        expr: fridge_probe_ready == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.probe }} probe of {{ $labels.fridge }} gives no reading. Check its wiring."

      - alert: FridgeCompressorShortCycling
        expr: increase(fridge_relay_starts_total{relay="compressor"}[2h]) > 12
        labels: {severity: warning}
        annotations:
          summary: "The compressor of {{ $labels.fridge }} starts more than 6 times an hour. Widen the differential."

      - alert: FridgeCompressorNeverRests
        expr: fridge_relay_energized{relay="compressor"} == 1
        for: 12h
        labels: {severity: warning}
        annotations:
          summary: "The compressor of {{ $labels.fridge }} has run for 12 hours. Check the door's seal and the condenser."

      - alert: FridgeNotReady
        expr: fridge_condition{condition!="Ready"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.condition }} is false for {{ $labels.fridge }}. The Fridge object and the log say why."

      - alert: FridgeRestarting
        expr: changes(process_start_time_seconds{job="fridge"}[1h]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. Check its power supply and the log."
