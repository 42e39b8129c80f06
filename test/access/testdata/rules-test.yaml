rule_files: [../../../deploy/prometheus-rules.yaml]
evaluation_interval: 5m
tests:
  - name: a sound fridge, a warm one that is switched off and an acknowledged alarm raise nothing
    interval: 1m
    input_series:
      - {series: 'up{job="fridge"}', values: 1x800}
      - {series: 'process_start_time_seconds{job="fridge"}', values: 5x400 9x400}
      - {series: 'fridge_temperature_celsius{fridge="a"}', values: 20x100 5x700}
      - {series: 'fridge_setpoint_celsius{fridge="a"}', values: 4x800}
      - {series: 'fridge_mode{fridge="a",mode="cool"}', values: 1x800}
      - {series: 'fridge_temperature_celsius{fridge="b"}', values: 20x800}
      - {series: 'fridge_setpoint_celsius{fridge="b"}', values: 4x800}
      - {series: 'fridge_mode{fridge="b",mode="cool"}', values: 0x800}
      - {series: 'fridge_mode{fridge="b",mode="off"}', values: 1x800}
      - {series: 'fridge_alarm_active{fridge="a",alarm="door-open"}', values: 1x800}
      - {series: 'fridge_alarm_acknowledged{fridge="a",alarm="door-open"}', values: 1x800}
      - {series: 'fridge_relay_starts_total{fridge="a",relay="compressor"}', values: 0+0.05x800}
      - {series: 'fridge_relay_energized{fridge="a",relay="compressor"}', values: 1x600 0x10 1x190}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[13h])', eval_time: 13h, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="fridge"}', values: 0x800}
      - {series: 'process_start_time_seconds{job="fridge"}', values: 0+1x800}
      - {series: 'fridge_temperature_celsius{fridge="a"}', values: 10x800}
      - {series: 'fridge_setpoint_celsius{fridge="a"}', values: 4x800}
      - {series: 'fridge_mode{fridge="a",mode="cool"}', values: 1x800}
      - {series: 'fridge_temperature_celsius{fridge="b"}', values: 10x800}
      - {series: 'fridge_setpoint_celsius{fridge="b"}', values: 20x800}
      - {series: 'fridge_mode{fridge="b",mode="heat"}', values: 1x800}
      - {series: 'fridge_alarm_active{fridge="a",alarm="door-open"}', values: 1x800}
      - {series: 'fridge_alarm_acknowledged{fridge="a",alarm="door-open"}', values: 0x800}
      - {series: 'fridge_probe_ready{fridge="a",probe="air"}', values: 0x800}
      - {series: 'fridge_condition{fridge="a",condition="Storing"}', values: 0x800}
      - {series: 'fridge_relay_starts_total{fridge="a",relay="compressor"}', values: 0+0.125x800}
      - {series: 'fridge_relay_energized{fridge="b",relay="compressor"}', values: 1x800}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 13h
        exp_samples:
          - {labels: '{alertname="FridgeUnreachable"}', value: 1}
          - {labels: '{alertname="FridgeAlarm"}', value: 1}
          - {labels: '{alertname="FridgeFarFromSetpoint"}', value: 2}
          - {labels: '{alertname="FridgeProbeLost"}', value: 1}
          - {labels: '{alertname="FridgeCompressorShortCycling"}', value: 1}
          - {labels: '{alertname="FridgeCompressorNeverRests"}', value: 1}
          - {labels: '{alertname="FridgeNotReady"}', value: 1}
          - {labels: '{alertname="FridgeRestarting"}', value: 1}
