{{- $postgresql := .Values.postgresql }}
{{- $several := gt (int .Values.operator.replicas) 1 }}
{{- $sqlite := include "karve.hasSqlite" . }}
{{- if and $postgresql.moveFromSqlite (or $several (not $postgresql.secret)) }}
{{- fail "postgresql.moveFromSqlite needs postgresql.secret, and one replica until the move is done" }}
{{- end }}
{{- if and $several (not $postgresql.secret) }}
{{- fail "operator.replicas is above 1, but replicas cannot share SQLite; set postgresql.secret, or keep one replica" }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karve-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  {{- if not $sqlite }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  {{- else }}
  # One operator at a time may have SQLite's volume. Jobs run on while there is none.
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "karve.selector" "operator" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "karve.selector" "operator" | nindent 8 }}
    spec:
      {{- include "karve.controlPod" . | nindent 6 }}
      serviceAccountName: karve-operator
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions: [{key: karve.io/compute, operator: DoesNotExist}]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "karve.selector" "operator" | nindent 20 }}
      containers:
        - name: operator
          {{- include "karve.restrictedContainer" (list . .Values.operator.image) | nindent 10 }}
          env:
            - {name: KARVE_NAMESPACE, value: {{ .Release.Namespace | quote }}}
            - {name: KARVE_JOBS_NAMESPACE, value: {{ .Values.jobsNamespace | quote }}}
            - {name: KARVE_REPLICAS, value: {{ quote .Values.operator.replicas }}}
            - name: KARVE_POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: KARVE_POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            {{- if $postgresql.secret }}
            {{- range $name, $key := dict "URL" $postgresql.urlKey "USER" $postgresql.userKey "PASSWORD" $postgresql.passwordKey }}
            - name: KARVE_DATABASE_{{ $name }}
              valueFrom: {secretKeyRef: {name: {{ quote $postgresql.secret }}, key: {{ quote $key }}}}
            {{- end }}
            {{- end }}
            {{- if $sqlite }}
            - {name: {{ ternary "KARVE_MOVE_FROM" "KARVE_DATA_DIR" $postgresql.moveFromSqlite }}, value: /data}
            {{- end }}
            {{- with .Values.dashboard }}
            {{- if .host }}
            - {name: KARVE_DASHBOARD_URL, value: {{ printf "https://%s" .host | quote }}}
            {{- range $name, $value := pick .oidc "issuer" "clientId" "scopes" "usernameClaim" "usernamePrefix" "groupsClaim" "groupsPrefix" }}
            - {name: KARVE_OIDC_{{ snakecase $name | upper }}, value: {{ quote $value }}}
            {{- end }}
            - name: KARVE_OIDC_CLIENT_SECRET
              valueFrom: {secretKeyRef: {name: {{ quote .oidc.secret }}, key: {{ quote .oidc.secretKey }}}}
            {{- end }}
            {{- end }}
          ports:
            - {name: gateway, containerPort: 8443}
            - {name: agents, containerPort: 6817}
            - {name: health, containerPort: 8080}
            {{- if .Values.dashboard.host }}
            - {name: dashboard, containerPort: 8081}
            {{- end }}
          startupProbe:
            httpGet: {path: /q/health/live, port: health}
            periodSeconds: 1
            failureThreshold: 600
          livenessProbe:
            httpGet: {path: /q/health/live, port: health}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: health}
            periodSeconds: 1
            timeoutSeconds: 10
          resources: {{ toJson .Values.operator.resources }}
          volumeMounts:
            # SQLite's driver unpacks its native library here.
            - {name: tmp, mountPath: /tmp}
            {{- if $sqlite }}
            - {name: data, mountPath: /data}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        {{- if $sqlite }}
        - name: data
          persistentVolumeClaim: {claimName: karve-data}
        {{- end }}
{{- if $several }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karve-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "karve.selector" "operator" | nindent 6 }}
{{- end }}
