apiVersion: v1
kind: Service
metadata:
  name: karve-gateway
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
spec:
  selector: {{- include "karve.selector" "operator" | nindent 4 }}
  ports:
    - {name: gateway, port: 443, targetPort: gateway}
    - {name: agents, port: 6817, targetPort: agents}
---
# The operator sets spec.caBundle when it starts.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.gateway.karve.io
  labels: {{- include "karve.labels" . | nindent 4 }}
spec:
  group: gateway.karve.io
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 10
  service:
    name: karve-gateway
    namespace: {{ .Release.Namespace | quote }}
    port: 443
