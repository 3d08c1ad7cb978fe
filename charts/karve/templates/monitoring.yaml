{{- $labels := mergeOverwrite (include "karve.labels" . | fromYaml) .Values.monitoring.labels }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: v1
kind: Service
metadata:
  name: karve-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.selector" "metrics" | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "karve.selector" "operator" | nindent 4 }}
  ports:
    - {name: health, port: 8080, targetPort: health}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: karve
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels: {{- include "karve.selector" "metrics" | nindent 6 }}
  endpoints:
    - {port: health, path: /q/metrics}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: karve
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
