# Neither role is aggregated into view, edit or admin: whoever may create a Job runs code on the hosts, and whoever
# may read one reads its script.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karve-user
  labels: {{- include "karve.labels" . | nindent 4 }}
rules:
  - apiGroups: [karve.io]
    resources: [jobs, cronjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  # Each of the commands' calls is a create. The gateway decides what the caller may see and change.
  - apiGroups: [gateway.karve.io]
    resources: ["*"]
    verbs: [create]
  # Steps travel on a WebSocket, which begins with a GET.
  - apiGroups: [gateway.karve.io]
    resources: [streams]
    verbs: [get]
  # For kubectl describe.
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karve-admin
  labels: {{- include "karve.labels" . | nindent 4 }}
rules:
  - apiGroups: [karve.io]
    resources: [jobs, cronjobs, partitions, nodes, clusters, reservations, accounts, qoses]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [gateway.karve.io]
    resources: ["*"]
    verbs: [create]
  - apiGroups: [gateway.karve.io]
    resources: [streams]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]
