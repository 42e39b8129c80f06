---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: events.fridge.internal
spec:
  group: fridge.internal
  names:
    kind: Event
    listKind: EventList
    plural: events
    shortNames:
    - ev
    singular: event
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .lastTimestamp
      name: Last Seen
      type: date
    - jsonPath: .type
      name: Type
      type: string
    - jsonPath: .reason
      name: Reason
      type: string
    - jsonPath: .involvedObject.name
      name: Object
      type: string
    - jsonPath: .count
      name: Count
      type: integer
    - jsonPath: .message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Event tells people of something that a controller or the guard did. Events are
          kept in memory, and the oldest make way.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          count:
            description: Count is how often it has happened.
            format: int32
            type: integer
          firstTimestamp:
            description: FirstTimestamp is when it first happened.
            format: date-time
            type: string
          involvedObject:
            description: InvolvedObject is what the event is about.
            properties:
              apiVersion:
                type: string
              kind:
                type: string
              name:
                type: string
              namespace:
                type: string
              uid:
                description: |-
                  UID is a type that holds unique ID values, including UUIDs.  Because we
                  don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                  intent and helps make sure that UIDs and names do not get conflated.
                type: string
            type: object
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          lastTimestamp:
            description: LastTimestamp is when it last happened.
            format: date-time
            type: string
          message:
            description: Message is for people.
            type: string
          metadata:
            type: object
          reason:
            description: Reason is one CamelCase word, for programs.
            type: string
          source:
            description: Source is who reports it.
            properties:
              component:
                description: Component is a controller's name, or that of another
                  part of the fridge.
                type: string
            type: object
          type:
            description: Type is Normal or Warning.
            type: string
        required:
        - involvedObject
        type: object
    selectableFields:
    - jsonPath: .involvedObject.apiVersion
    - jsonPath: .involvedObject.kind
    - jsonPath: .involvedObject.namespace
    - jsonPath: .involvedObject.name
    - jsonPath: .involvedObject.uid
    - jsonPath: .reason
    - jsonPath: .type
    served: true
    storage: true
    subresources: {}
