---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: leases.fridge.internal
spec:
  group: fridge.internal
  names:
    kind: Lease
    listKind: LeaseList
    plural: leases
    singular: lease
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.holderIdentity
      name: Holder
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Lease says which copy of a controller is the one that acts.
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
            description: Spec is the holder's claim.
            properties:
              acquireTime:
                description: AcquireTime is when the holder took the lease, by its
                  own clock.
                format: date-time
                type: string
              holderIdentity:
                description: HolderIdentity names the holder. It is empty while the
                  lease is free.
                type: string
              leaseDurationSeconds:
                description: LeaseDurationSeconds is how long the claim lasts after
                  a renewal.
                format: int32
                minimum: 1
                type: integer
              leaseTransitions:
                description: LeaseTransitions counts the changes of holder.
                format: int32
                minimum: 0
                type: integer
              renewTime:
                description: RenewTime is when the holder last renewed the lease,
                  by its own clock.
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
