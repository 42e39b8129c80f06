---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: doors.fridge.internal
spec:
  group: fridge.internal
  names:
    categories:
    - all
    kind: Door
    listKind: DoorList
    plural: doors
    singular: door
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.open
      name: Open
      type: boolean
    - jsonPath: .status.since
      name: Since
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Door records whether a fridge's door is open. The lighting controller
          makes the light follow.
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
            description: Spec is what a person or the door switch reported.
            properties:
              open:
                default: false
                description: Open is true while the door stands open.
                type: boolean
            type: object
          status:
            description: Status says since when.
            properties:
              since:
                description: Since is when the door last opened or closed.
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
