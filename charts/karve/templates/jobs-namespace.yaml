{{- if eq .Values.jobsNamespace .Release.Namespace }}
{{- fail "jobsNamespace must not be the release's namespace; name one that holds nothing else" }}
{{- end }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Values.jobsNamespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations:
    # Deleting it would cancel every job in it.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false
