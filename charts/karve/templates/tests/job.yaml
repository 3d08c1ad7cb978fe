{{- $tenant := .Values.test.namespace | default (keys .Values.tenants | sortAlpha | first) }}
{{- if $tenant -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: karve-test
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations: {{- include "karve.hook" (list "test" 0) | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karve-test
  namespace: {{ quote $tenant }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations: {{- include "karve.hook" (list "test" 0) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karve-user}
subjects:
  - {kind: ServiceAccount, name: karve-test, namespace: {{ .Release.Namespace | quote }}}
---
{{ end -}}
# Runs a job as a tenant would. `helm test --logs` looks for a pod by the name of each hook, so all three share one.
apiVersion: v1
kind: Pod
metadata:
  name: karve-test
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: "1"
spec:
  {{- include "karve.controlPod" . | nindent 2 }}
  restartPolicy: Never
  {{- if $tenant }}
  serviceAccountName: karve-test
  {{- end }}
  containers:
    - name: sbatch
      {{- include "karve.restrictedContainer" (list . .Values.agent.image) | nindent 6 }}
      command:
        - bash
        - -ec
        - |
          /karve/install /tmp
          /tmp/*/cli/bin/sbatch --namespace "${TENANT:?there is none to run a job as; set tenants or test.namespace}" \
            --wait --job-name helm-test --time 1 --output /dev/null --wrap 'srun true'
          echo "The job completed."
      env:
        - {name: TENANT, value: {{ $tenant | default "" | quote }}}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
  volumes:
    - name: tmp
      emptyDir: {}
