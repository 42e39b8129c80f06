apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: cheeses.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cheese, plural: cheeses, shortNames: [ch], categories: [all]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    selectableFields: [{jsonPath: .spec.milk}]
    additionalPrinterColumns:
    - {name: Milk, type: string, jsonPath: .spec.milk}
    - {name: Days, type: integer, jsonPath: .spec.days}
    - {name: Ripe, type: boolean, jsonPath: .status.ripe}
    schema:
      openAPIV3Schema:
        type: object
        description: Cheese is a wheel in the cave.
        required: [spec]
        properties:
          spec:
            type: object
            required: [days]
            properties:
              days: {type: integer, minimum: 1, maximum: 999, description: Days is how long it ripens.}
              milk: {type: string, enum: [cow, goat], default: cow}
              batch: {type: string, pattern: '^[A-Z][0-9]+$', maxLength: 4}
              made: {type: string, format: date-time}
              note: {type: string, nullable: true}
              size: {x-kubernetes-int-or-string: true}
              tags: {type: array, maxItems: 3, items: {type: string}, x-kubernetes-list-type: set}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
              rind:
                type: object
                default: {}
                properties:
                  washed: {type: boolean, default: false}
              turns:
                type: object
                additionalProperties:
                  type: object
                  properties:
                    times: {type: integer, default: 1}
          status:
            type: object
            properties:
              ripe: {type: boolean}
              grams: {type: number, minimum: 0}
