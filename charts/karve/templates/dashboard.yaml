{{- with .Values.dashboard }}
{{- if .host }}
{{- if not (and .oidc.issuer .oidc.clientId .oidc.secret) }}
{{- fail "dashboard.host needs dashboard.oidc.issuer, clientId and secret, since everyone who opens it must sign in" }}
{{- end -}}
apiVersion: v1
kind: Service
metadata:
  name: karve-dashboard
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "karve.labels" $ | nindent 4 }}
spec:
  selector: {{- include "karve.selector" "operator" | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: dashboard}
{{- if .ingress.create }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: karve-dashboard
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "karve.labels" $ | nindent 4 }}
  annotations: {{ toJson .ingress.annotations }}
spec:
  {{- with .ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: karve-dashboard, port: {name: http}}}
{{- end }}
{{- end }}
{{- end }}
