apiVersion: v1
kind: ServiceAccount
metadata:
  name: karve-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karve-operator
  labels: {{- include "karve.labels" . | nindent 4 }}
rules:
  - apiGroups: [karve.io]
    resources: [jobs, cronjobs, partitions, nodes, clusters, reservations, accounts, qoses]
    verbs: [get, list, watch]
  - apiGroups: [karve.io]
    resources: [jobs/status, cronjobs/status, partitions/status, nodes/status, clusters/status, reservations/status, accounts/status, qoses/status]
    verbs: [update]
  # sacctmgr, and scontrol create, update and delete.
  - apiGroups: [karve.io]
    resources: [partitions, reservations, accounts, qoses]
    verbs: [create, update, delete]
  # Made for sbatch and for each CronJob's ticks, and deleted when their time to live is over.
  - apiGroups: [karve.io]
    resources: [jobs]
    verbs: [create, delete]
  # A host's Node is made when its agent first registers.
  - apiGroups: [karve.io]
    resources: [nodes]
    verbs: [create]
  # Labels, cordons and the kubelet's reserve; get and patch are for the compute taint.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch, get, patch]
  # What pods request is not offered to jobs.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # An agent's token says which node it is.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  # To set caBundle.
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1.gateway.karve.io]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: karve-operator
  labels: {{- include "karve.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karve-operator}
subjects:
  - {kind: ServiceAccount, name: karve-operator, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: karve-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
rules:
  # The guard pods and their budgets, which belong to the ServiceAccount so that an uninstall removes them.
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [karve-operator]
    verbs: [get]
  # RBAC cannot limit a create by name.
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [karve-ca]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [karve-mail, karve-hook, karve-bmc]
    verbs: [get]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [karve-leader]
    verbs: [get, update]
  # The records that wait while the database is down, and changes to many jobs at once.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, delete]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [karve-ca, karve-counters]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karve-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: karve-operator}
subjects:
  - {kind: ServiceAccount, name: karve-operator, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: karve-operator
  namespace: {{ .Values.jobsNamespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
rules:
  # For scrontab.
  - apiGroups: [karve.io]
    resources: [cronjobs]
    verbs: [create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karve-operator
  namespace: {{ .Values.jobsNamespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: karve-operator}
subjects:
  - {kind: ServiceAccount, name: karve-operator, namespace: {{ .Release.Namespace | quote }}}
---
# For envFrom and pull secrets. Bind it to the operator in each namespace whose Jobs may use those.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karve-env-reader
  labels: {{- include "karve.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [get]
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [default]
    verbs: [get]
---
# The gateway reads there how to tell the API server from any other caller.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karve-operator-authentication-reader
  namespace: kube-system
  labels: {{- include "karve.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, name: karve-operator, namespace: {{ .Release.Namespace | quote }}}
