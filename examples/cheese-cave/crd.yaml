apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: airings.cheese.example.com
spec:
  group: cheese.example.com
  scope: Namespaced
  names: {kind: Airing, plural: airings, singular: airing}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Every, type: string, jsonPath: .spec.every}
        - {name: For, type: string, jsonPath: .spec.for}
        - {name: Blowing, type: boolean, jsonPath: .status.blowing}
        - {name: By, type: string, jsonPath: .status.by}
      schema:
        openAPIV3Schema:
          description: Airing runs the fan whose Relay has the same name for a while in each period.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [every]
              properties:
                every:
                  description: The period, such as 6h. Periods count from midnight UTC.
                  type: string
                  pattern: '^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$'
                for:
                  description: How long the fan runs at the start of each period.
                  type: string
                  pattern: '^[1-9][0-9]{0,4}[hms]([0-9]{1,2}[ms]){0,2}$'
                  default: 5m
            status:
              type: object
              properties:
                blowing: {description: Whether the fan is asked to run., type: boolean}
                by: {description: The copy of the controller that acted last., type: string}
