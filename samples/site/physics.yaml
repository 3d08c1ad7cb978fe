apiVersion: v1
kind: Namespace
metadata:
  name: physics
---
# Everyone in this group runs code on the hosts as the Unix user physics.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karve-user
  namespace: physics
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karve-user}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: physics}
---
# Lets this namespace's Jobs use envFrom.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karve-env-reader
  namespace: physics
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karve-env-reader}
subjects:
  - {kind: ServiceAccount, name: karve-operator, namespace: karve-system}
