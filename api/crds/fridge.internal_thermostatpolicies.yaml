---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: thermostatpolicies.fridge.internal
spec:
  group: fridge.internal
  names:
    kind: ThermostatPolicy
    listKind: ThermostatPolicyList
    plural: thermostatpolicies
    shortNames:
    - tp
    singular: thermostatpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.thermostat.setpoint
      name: Setpoint
      type: number
    - jsonPath: .status.revision
      name: Revision
      type: integer
    - jsonPath: .status.selected
      name: Selected
      type: integer
    - jsonPath: .status.done
      name: Done
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: ThermostatPolicy moves the fridges that it selects to a new setting
          a few at a time, as a Deployment does pods.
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
            description: Spec is the setting, the fridges, and the pace.
            properties:
              deadline:
                default: 6h
                description: Deadline is how long a fridge may take to get there before
                  the rollout halts.
                pattern: ^([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h)){1,4}$
                type: string
              maxInFlight:
                default: 1
                description: MaxInFlight is how many fridges may be on their way to
                  the new temperature at once.
                format: int32
                minimum: 1
                type: integer
              paused:
                description: Paused holds back the fridges whose turn has not come.
                type: boolean
              selector:
                description: Selector picks Fridges, in any namespace, by their labels.
                  An empty one picks them all.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to a set of values.
                            Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: |-
                            values is an array of string values. If the operator is In or NotIn,
                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                            the values array must be empty. This array is replaced during a strategic
                            merge patch.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: |-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              thermostat:
                description: Thermostat is the setting to roll out. Each change to
                  it makes a new revision.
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
                    description: 'Mode says which of compressor and heater may run:
                      Cool, Heat, Auto (both) or Standby (neither).'
                    enum:
                    - Cool
                    - Heat
                    - Auto
                    - Standby
                    type: string
                  setpoint:
                    description: Setpoint is the temperature to hold, in °C, within
                      the Fridge's limits.
                    maximum: 125
                    minimum: -55
                    type: number
                  strategy:
                    default: Hysteresis
                    description: 'Strategy is how to hold the setpoint: Hysteresis
                      or Predictive.'
                    enum:
                    - Hysteresis
                    - Predictive
                    type: string
                required:
                - setpoint
                type: object
              withdraw:
                description: |-
                  Withdraw, if it is the number of the latest revision, rolls that back: the fridges that
                  got it return at once to what they had, and the revision before it is in force again.
                format: int64
                minimum: 0
                type: integer
            required:
            - selector
            - thermostat
            type: object
          status:
            description: Status says how far the rollout is.
            properties:
              conditions:
                description: Conditions are Complete and Halted.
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
              done:
                description: Done counts those that have had their turn.
                format: int32
                type: integer
              inFlight:
                description: InFlight counts those that have the revision, and are
                  not yet at its temperature.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status answers.
                format: int64
                type: integer
              overridden:
                description: Overridden counts those of Done that someone has since
                  set otherwise.
                format: int32
                type: integer
              phase:
                description: Phase is Progressing, Paused, Halted, Complete or RolledBack.
                type: string
              reason:
                description: Reason says why, in words.
                type: string
              revision:
                description: Revision is the number of the one in force, or 0 if the
                  first was rolled back.
                format: int64
                type: integer
              revisions:
                description: Revisions are the latest and the one before it, oldest
                  first.
                items:
                  description: PolicyRevision is one setting that a policy has had.
                  properties:
                    number:
                      description: Number counts up from 1.
                      format: int64
                      type: integer
                    thermostat:
                      description: Thermostat is the setting.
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
                          description: 'Mode says which of compressor and heater may
                            run: Cool, Heat, Auto (both) or Standby (neither).'
                          enum:
                          - Cool
                          - Heat
                          - Auto
                          - Standby
                          type: string
                        setpoint:
                          description: Setpoint is the temperature to hold, in °C,
                            within the Fridge's limits.
                          maximum: 125
                          minimum: -55
                          type: number
                        strategy:
                          default: Hysteresis
                          description: 'Strategy is how to hold the setpoint: Hysteresis
                            or Predictive.'
                          enum:
                          - Hysteresis
                          - Predictive
                          type: string
                      required:
                      - setpoint
                      type: object
                  required:
                  - number
                  - thermostat
                  type: object
                type: array
              selected:
                description: Selected counts the fridges that this policy governs.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
