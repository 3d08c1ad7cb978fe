{{- $image := include "karve.image" (list . .Values.agent.image) }}
{{- $programs := .Values.agent.programsDir }}
{{- $jobEnv := "" }}
{{- range $name, $value := .Values.agent.jobEnv }}{{ $jobEnv = printf "%s%s=%s\n" $jobEnv $name $value }}{{ end -}}
# No role is bound to it: an agent talks only to the operator and to other agents.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: karve-agent
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: karve-agent
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "karve.labels" . | nindent 4 }}
spec:
  updateStrategy:
    rollingUpdate: {maxUnavailable: {{ toJson .Values.agent.maxUnavailable }}}
  selector:
    matchLabels: {{- include "karve.selector" "agent" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "karve.selector" "agent" | nindent 8 }}
      annotations:
        # The agent reads this as a file, and a change restarts it.
        karve.io/job-env: {{ quote $jobEnv }}
    spec:
      serviceAccountName: karve-agent
      # They give the agent the operator's address.
      enableServiceLinks: true
      hostNetwork: true
      hostPID: true
      dnsPolicy: {{ ternary "Default" "ClusterFirstWithHostNet" (empty .Values.agent.operatorAddress) }}
      priorityClassName: {{ quote .Values.agent.priorityClassName }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: karve.io/compute, operator: In, values: ["true"]}]
              - matchExpressions: [{key: karve.node-restriction.kubernetes.io/login, operator: In, values: ["true"]}]
      tolerations: {{ toJson .Values.agent.tolerations }}
      securityContext: {runAsUser: 0}
      initContainers:
        # The keeper and the commands run on the host, and the agent from the same files.
        - name: programs
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/karve/install, {{ quote $programs }}]
          resources: {{ toJson .Values.agent.resources }}
          securityContext: {privileged: true, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: programs, mountPath: {{ quote $programs }}}
      containers:
        - name: agent
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/karve/start-agent, {{ quote $programs }}]
          env:
            - name: HOST_IP
              valueFrom: {fieldRef: {fieldPath: status.hostIP}}
            {{- with .Values.agent.operatorAddress }}
            - {name: KARVE_OPERATOR, value: {{ quote . }}}
            {{- end }}
            - {name: KARVE_OPERATOR_NAME, value: "karve-gateway.{{ .Release.Namespace }}.svc"}
            - {name: KARVE_CA_FILE, value: /etc/karve/ca.crt}
            - {name: KARVE_TOKEN_FILE, value: /etc/karve/token}
            - {name: KARVE_JOB_ENV, value: /etc/karve/job.env}
            - {name: KARVE_PEER_ADDRESS, value: "$(HOST_IP):{{ .Values.agent.peerPort }}"}
            - {name: KARVE_STATE_DIR, value: {{ quote .Values.agent.stateDir }}}
            - {name: KARVE_SCRATCH_DIR, value: {{ quote .Values.agent.scratchDir }}}
            {{- with .Values.agent.containerdSocket }}
            - {name: KARVE_CONTAINERD, value: {{ quote . }}}
            {{- end }}
            {{- with .Values.agent.ociRuntime }}
            - {name: KARVE_OCI_RUNTIME, value: {{ quote . }}}
            {{- end }}
            - {name: KARVE_ON_HOST, value: "true"}
            - {name: KARVE_SAMPLE_SECONDS, value: {{ int .Values.agent.sampleSeconds | quote }}}
            {{- with .Values.agent.warmUid }}
            - {name: KARVE_WARM_UID, value: {{ int . | quote }}}
            {{- end }}
          startupProbe:
            tcpSocket: {port: peers}
            periodSeconds: 1
            failureThreshold: 600
          ports:
            - {name: peers, containerPort: {{ .Values.agent.peerPort }}}
          resources: {{ toJson .Values.agent.resources }}
          securityContext: {privileged: true, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: credentials, mountPath: /etc/karve, readOnly: true}
            - {name: programs, mountPath: {{ quote $programs }}, readOnly: true}
            - {name: state, mountPath: {{ quote .Values.agent.stateDir }}}
            - {name: socket, mountPath: /run/karve}
      volumes:
        # The pod waits here until the operator has published its CA.
        - name: credentials
          projected:
            # Only root may read the token: the host's users can see this pod's processes.
            defaultMode: 0400
            sources:
              - serviceAccountToken: {audience: karve.io, expirationSeconds: 3600, path: token}
              - configMap: {name: karve-ca}
              - downwardAPI:
                  items: [{path: job.env, fieldRef: {fieldPath: "metadata.annotations['karve.io/job-env']"}}]
        - name: programs
          hostPath: {path: {{ quote $programs }}, type: DirectoryOrCreate}
        - name: state
          hostPath: {path: {{ quote .Values.agent.stateDir }}, type: DirectoryOrCreate}
        - name: socket
          hostPath: {path: /run/karve, type: DirectoryOrCreate}
