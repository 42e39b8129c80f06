# The fleet manager: two copies, of which one leads. Run `fridge fleet install` first,
# and set the image to the one that you built from the Dockerfile beside this file.
apiVersion: v1
kind: Namespace
metadata: {name: fridge-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: manager, namespace: fridge-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: fridge-fleet-manager}
rules:
  - apiGroups: [fridge.internal]
    resources: [fridges, thermostats, alarms, thermostatpolicies]
    verbs: [get, list, watch]
  - apiGroups: [fridge.internal]
    resources: [thermostats, thermostats/status, fridges/status, thermostatpolicies/status]
    verbs: [update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: fridge-fleet-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fridge-fleet-manager}
subjects: [{kind: ServiceAccount, name: manager, namespace: fridge-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: election, namespace: fridge-system}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: election, namespace: fridge-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: election}
subjects: [{kind: ServiceAccount, name: manager, namespace: fridge-system}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager, namespace: fridge-system}
spec:
  replicas: 2
  selector:
    matchLabels: {app: fridge-fleet-manager}
  template:
    metadata:
      labels: {app: fridge-fleet-manager}
    spec:
      serviceAccountName: manager
      containers:
        - name: manager
          image: registry.example/fridge:1
          args: [fleet, manager]
          resources:
            requests: {cpu: 50m, memory: 64Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
