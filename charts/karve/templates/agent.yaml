{{- $image := include "karve.image" (list . .Values.agent.image) }}
{{- $programs := printf "%s/%s" .Values.agent.programsDir (include "karve.tag" .) }}
{{- $operator := printf "karve-gateway.%s.svc" .Release.Namespace -}}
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
  selector:
    matchLabels: {{- include "karve.selector" "agent" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "karve.selector" "agent" | nindent 8 }}
    spec:
      serviceAccountName: karve-agent
      enableServiceLinks: false
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.agent.nodeSelector }}
      tolerations: {{ toJson .Values.agent.tolerations }}
      securityContext: {runAsUser: 0}
      initContainers:
        # The keeper and the commands run on the host, from the same paths as the agent. A folder for each
        # tag leaves a running keeper its own files.
        - name: programs
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command:
            - sh
            - -ec
            - '[ -d "$0" ] || { rm -rf "$0.new"; cp -a /karve "$0.new"; mv "$0.new" "$0"; }'
            - {{ quote $programs }}
          securityContext: {privileged: true}
          volumeMounts:
            - {name: programs, mountPath: {{ quote .Values.agent.programsDir }}}
      containers:
        - name: agent
          image: {{ quote $image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command:
            - {{ printf "%s/runtime/bin/java" $programs | quote }}
            - -XX:+UseSerialGC
            - -Xmx512m
            - --enable-native-access=ALL-UNNAMED
            - -cp
            - {{ printf "%s/node/*" $programs | quote }}
            - io.karve.node.agent.Agent
          env:
            - name: HOST_IP
              valueFrom: {fieldRef: {fieldPath: status.hostIP}}
            - {name: KARVE_OPERATOR, value: "{{ $operator }}:6817"}
            - {name: KARVE_OPERATOR_NAME, value: {{ quote $operator }}}
            - {name: KARVE_CA_FILE, value: /etc/karve/ca.crt}
            - {name: KARVE_TOKEN_FILE, value: /etc/karve/token}
            - {name: KARVE_PEER_ADDRESS, value: "$(HOST_IP):{{ .Values.agent.peerPort }}"}
            - {name: KARVE_STATE_DIR, value: {{ quote .Values.agent.stateDir }}}
            - {name: KARVE_ON_HOST, value: "true"}
          ports:
            - {name: peers, containerPort: {{ .Values.agent.peerPort }}}
          resources: {{ toJson .Values.agent.resources }}
          securityContext: {privileged: true, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: credentials, mountPath: /etc/karve, readOnly: true}
            - {name: programs, mountPath: {{ quote .Values.agent.programsDir }}, readOnly: true}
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
        - name: programs
          hostPath: {path: {{ quote .Values.agent.programsDir }}, type: DirectoryOrCreate}
        - name: state
          hostPath: {path: {{ quote .Values.agent.stateDir }}, type: DirectoryOrCreate}
        - name: socket
          hostPath: {path: /run/karve, type: DirectoryOrCreate}
