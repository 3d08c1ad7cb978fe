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
