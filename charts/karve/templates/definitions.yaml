{{- if .Values.definitions.update }}
{{- $definitions := dict }}
{{- range $path, $_ := .Files.Glob "crds/*.yaml" }}
{{- $text := $.Files.Get $path }}
{{- $_ := set $definitions (fromYaml $text).metadata.name $text }}
{{- end }}
{{- $names := keys $definitions | sortAlpha }}
{{- /* An install too, since it may find the definitions that an uninstall left. */}}
{{- $events := "pre-install,pre-upgrade" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: karve-definitions
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations: {{- include "karve.hook" (list $events 0) | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karve-definitions
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations: {{- include "karve.hook" (list $events 0) | nindent 4 }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: {{ toJson $names }}
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: karve-definitions
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations: {{- include "karve.hook" (list $events 0) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karve-definitions}
subjects:
  - {kind: ServiceAccount, name: karve-definitions, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: karve-definitions
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations: {{- include "karve.hook" (list $events 0) | nindent 4 }}
data: {{ toJson $definitions }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: karve-definitions
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations: {{- include "karve.hook" (list $events 1) | nindent 4 }}
spec:
  backoffLimit: 2
  template:
    spec:
      {{- include "karve.controlPod" . | nindent 6 }}
      serviceAccountName: karve-definitions
      restartPolicy: Never
      containers:
        - name: apply
          {{- include "karve.restrictedContainer" (list . .Values.operator.image) | nindent 10 }}
          command: [/karve/runtime/bin/java, "-XX:TieredStopAtLevel=1", -cp, /opt/hooks/classes, io.karve.dist.ApplyDefinitions]
          args: {{ toJson $names }}
          workingDir: /definitions
          volumeMounts:
            - {name: definitions, mountPath: /definitions}
      volumes:
        - name: definitions
          configMap: {name: karve-definitions}
{{- end }}
