---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: thermostats.fridge.internal
spec:
  group: fridge.internal
  names:
    categories:
    - all
    kind: Thermostat
    listKind: ThermostatList
    plural: thermostats
    singular: thermostat
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .spec.setpoint
      name: Setpoint
      type: number
    - jsonPath: .status.temperature
      name: Celsius
      type: number
    - jsonPath: .status.action
      name: Action
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .spec.strategy
      name: Strategy
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Thermostat records the temperature that a fridge should have.
          The cooling controller makes it so.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is what was asked for.
            properties:
              differential:
                description: |-
                  Differential is the full width of the band around the setpoint, in kelvin.
                  Left out, it is 2 on an air probe and 0.5 on a contents probe.
                maximum: 10
                minimum: 0.1
                type: number
              mode:
                default: Cool
                description: 'Mode says which of compressor and heater may run: Cool,
                  Heat, Auto (both) or Standby (neither).'
                enum:
                - Cool
                - Heat
                - Auto
                - Standby
                type: string
              setpoint:
                description: Setpoint is the temperature to hold, in °C, within the
                  Fridge's limits.
                maximum: 125
                minimum: -55
                type: number
              strategy:
                default: Hysteresis
                description: 'Strategy is how to hold the setpoint: Hysteresis or
                  Predictive.'
                enum:
                - Hysteresis
                - Predictive
                type: string
            required:
            - setpoint
            type: object
          status:
            description: Status is what the fridge is doing about it, and why.
            properties:
              action:
                description: Action is what the relays are doing.
                enum:
                - Standby
                - Idle
                - Cooling
                - Heating
                - Defrosting
                type: string
              conditions:
                description: Conditions are Ready (the control probe can be read)
                  and AtSetpoint.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status answers.
                format: int64
                type: integer
              probe:
                description: 'Probe is the role of the control probe: contents or
                  air.'
                type: string
              reason:
                description: Reason says why, in words.
                type: string
              temperature:
                description: Temperature is the control probe's reading, in °C. It
                  is absent when there is none.
                type: number
              until:
                description: Until is when the reason lapses, if it is a wait.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
