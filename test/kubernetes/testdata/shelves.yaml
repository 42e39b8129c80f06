# A kind with no namespace, no status subresource and no columns.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shelves.example.com
spec:
  group: example.com
  scope: Cluster
  names: {kind: Shelf, plural: shelves}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          height: {type: integer, minimum: 1}
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status: {type: object, properties: {full: {type: boolean}}}
