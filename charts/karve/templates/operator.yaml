apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: karve-data
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.operator.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.operator.storage.size }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karve-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
spec:
  # One operator at a time owns the database. Jobs run on while there is none.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "karve.selector" "operator" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "karve.selector" "operator" | nindent 8 }}
    spec:
      serviceAccountName: karve-operator
      # They would be variables that start with KARVE_, like the settings.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.operator.nodeSelector }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ include "karve.image" (list . .Values.operator.image) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - {name: KARVE_NAMESPACE, value: {{ .Release.Namespace | quote }}}
            - {name: KARVE_JOBS_NAMESPACE, value: {{ .Values.jobsNamespace | quote }}}
            - {name: KARVE_DATA_DIR, value: /data}
            - {name: JAVA_TOOL_OPTIONS, value: "-XX:MaxRAMPercentage=70 -XX:+ExitOnOutOfMemoryError"}
          ports:
            - {name: gateway, containerPort: 8443}
            - {name: agents, containerPort: 6817}
            - {name: health, containerPort: 8080}
          startupProbe:
            httpGet: {path: /q/health/live, port: health}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /q/health/live, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /q/health/ready, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
          resources: {{ toJson .Values.operator.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            # SQLite's driver unpacks its native library here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: karve-data}
        - name: tmp
          emptyDir: {}
