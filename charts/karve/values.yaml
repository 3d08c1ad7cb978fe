# Holds the Jobs that sbatch makes, with everyone's scripts and environments. Let only admins read or write it.
jobsNamespace: karve-jobs

image:
  # Put before both image names, as in my-registry/hpc.
  prefix: ""
  # Empty is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

operator:
  image: karve-operator
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []
  # The volume of the job records.
  storage:
    size: 10Gi
    # Empty is the cluster's default class.
    className: ""

agent:
  image: karve-agent
  # The nodes that join Karve.
  nodeSelector:
    karve.io/agent: "true"
  tolerations:
    - operator: Exists
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  # The host port on which agents reach each other.
  peerPort: 6818
  # Folders on the host: Karve's programs, and the keeper's journal.
  programsDir: /opt/karve
  stateDir: /var/lib/karve
