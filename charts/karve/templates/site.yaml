{{- if .Values.cluster.create }}
{{- $secrets := list }}
{{- range .Values.image.pullSecrets }}{{ $secrets = append $secrets .name }}{{ end }}
{{- $image := include "karve.image" (list . .Values.operator.image) }}
{{- $guards := dict "guardImage" $image "guardImagePullPolicy" .Values.image.pullPolicy "guardImagePullSecrets" $secrets }}
{{- $spec := mergeOverwrite (dict "kubelet" $guards) .Values.cluster.spec }}
{{- if hasKey $spec "tenants" }}
{{- fail "cluster.spec.tenants is made from the value tenants; set that, as in tenants.NAMESPACE=USER" }}
{{- end }}
{{- $tenants := list }}
{{- range $namespace, $user := .Values.tenants }}
{{- $tenants = append $tenants (dict "namespace" $namespace "user" $user) }}
{{- end }}
{{- $_ := set $spec "tenants" $tenants -}}
apiVersion: karve.io/v1
kind: Cluster
metadata:
  name: karve
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations:
    # Without its tenants, the jobs that wait would be refused.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false
spec: {{- toYaml $spec | nindent 2 }}
{{- range $name, $partition := .Values.partitions }}
---
apiVersion: karve.io/v1
kind: Partition
metadata:
  name: {{ quote $name }}
  labels: {{- include "karve.labels" $ | nindent 4 }}
spec: {{- toYaml $partition | nindent 2 }}
{{- end }}
{{- else if .Values.tenants }}
{{- fail "tenants is set, but with cluster.create=false the chart makes no Cluster; put them in your own" }}
{{- end }}
