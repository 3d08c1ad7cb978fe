{{- define "karve.labels" -}}
app.kubernetes.io/name: karve
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes a component's name. */}}
{{- define "karve.selector" -}}
app.kubernetes.io/name: karve
app.kubernetes.io/component: {{ . }}
{{- end }}

{{- define "karve.tag" -}}
{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Takes a list of the root context and an image's name. */}}
{{- define "karve.image" -}}
{{- $root := first . -}}
{{ list $root.Values.image.prefix (last .) | compact | join "/" }}:{{ include "karve.tag" $root }}
{{- end }}

{{/* What the operator's pod and the hooks' pods share. */}}
{{- define "karve.controlPod" -}}
{{- $tolerations := append .Values.operator.tolerations (dict "key" "karve.io/compute" "operator" "Exists") }}
{{- if include "karve.storageNode" . }}
{{- /* The operator can run nowhere else, and a drain of that node waits for what it says. */}}
{{- $tolerations = append $tolerations (dict "key" "node.kubernetes.io/unschedulable" "operator" "Exists") }}
{{- end -}}
# They would be variables that start with KARVE_, like the settings.
enableServiceLinks: false
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
priorityClassName: {{ quote .Values.operator.priorityClassName }}
nodeSelector: {{ toJson .Values.operator.nodeSelector }}
tolerations: {{ toJson $tolerations }}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* Takes a list of the root context and an image's name. */}}
{{- define "karve.restrictedContainer" -}}
image: {{ include "karve.image" . | quote }}
imagePullPolicy: {{ (first .).Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Takes a list of the hook's events and its weight. */}}
{{- define "karve.hook" -}}
helm.sh/hook: {{ first . }}
helm.sh/hook-weight: {{ last . | quote }}
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
