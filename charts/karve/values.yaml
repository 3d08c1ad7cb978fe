# Who may run jobs: each namespace, and the Unix user of the hosts that its jobs run as. Everyone who may create or read
# Jobs in the namespace is that user.
#   physics: ada
tenants: {}

# Each Partition's name and spec (kubectl explain kpart.spec). `main: null` removes the default one.
partitions:
  main:
    default: true

cluster:
  # Whether the chart makes the Cluster and the Partitions. Switch it off to keep them in Git.
  create: true
  # The rest of the Cluster (kubectl explain kcluster.spec), such as admins, users and mounts.
  spec:
    kubelet:
      # Keep ordinary pods off compute nodes.
      taintComputeNodes: true
      # Make kubectl drain and autoscalers wait for running jobs. The guards run in the operator's image.
      guardPods: true

# Holds the Jobs that sbatch makes, with everyone's scripts and environments. Let only admins read or write it.
jobsNamespace: karve-jobs

image:
  # The registry and path before both image names, as in my-registry/hpc.
  prefix: ""
  # Empty is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Secrets in the release's namespace, as in [{name: my-registry}].
  pullSecrets: []

operator:
  image: karve-operator
  # More than one needs PostgreSQL.
  replicas: 1
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 2Gi}
  # These three also place the chart's hooks. All tolerate the taint of compute nodes.
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""
  # The volume of the SQLite database. With neither className nor node it comes from the default StorageClass, and
  # where Helm can see that there is none, from a node that the chart picks.
  storage:
    size: 10Gi
    className: ""
    # The kubernetes.io/hostname of the node that keeps it in `path`, and so always runs the operator.
    node: ""
    path: /var/lib/karve-operator

# Keeps the job records in PostgreSQL instead of SQLite.
postgresql:
  # A Secret in the release's namespace.
  secret: ""
  # Its keys. The URL is JDBC's, as in jdbc:postgresql://db:5432/karve.
  urlKey: url
  userKey: username
  passwordKey: password
  # Copies the records from SQLite's volume into the empty database, once.
  moveFromSqlite: false

# An agent runs on each node that is labelled karve.io/compute=true or karve.node-restriction.kubernetes.io/login=true.
agent:
  image: karve-agent
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  tolerations:
    - operator: Exists
  priorityClassName: system-node-critical
  # How many agents an upgrade replaces at a time. Their jobs run on.
  maxUnavailable: 10%
  # Where each job gets its TMPDIR: a folder on a local disk of the host.
  scratchDir: /tmp
  # The host's containerd, through which jobs' images are pulled. With "" no job runs from an image.
  containerdSocket: /run/containerd/containerd.sock
  # The path of runc or crun on the host, where neither is in the system's folders.
  ociRuntime: ""
  # Variables for every job.
  jobEnv: {}
  # The host port on which agents reach each other.
  peerPort: 6818
  # The uid of the JVM that runs everyone's commands on a node. No account may have it. With 0 there is no such JVM.
  warmUid: 60817
  # The time between two samples of a node and its jobs.
  sampleSeconds: 15
  # The operator's host:port. Empty is the address of the Service karve-gateway.
  operatorAddress: ""
  # Folders on the host: Karve's programs, and the keeper's journal.
  programsDir: /opt/karve
  stateDir: /var/lib/karve

# `karve dashboard` needs none of this. With a host, people also reach the dashboard there, and sign in by OpenID Connect.
dashboard:
  host: ""
  ingress:
    # Switch it off to route to the Service karve-dashboard in another way, which must end TLS.
    create: true
    className: ""
    annotations: {}
    # The Secret with the host's certificate. Empty is the controller's default one.
    tlsSecret: ""
  oidc:
    # The provider must allow this client the redirect to https://HOST/callback.
    issuer: ""
    clientId: ""
    # A Secret in the release's namespace, and its key that has the client's secret.
    secret: ""
    secretKey: clientSecret
    # Asked for besides openid, with spaces between.
    scopes: email
    # A person's name and groups for the Cluster's users and admins. Take a claim that people cannot change themselves.
    usernameClaim: email
    usernamePrefix: ""
    groupsClaim: ""
    groupsPrefix: ""

definitions:
  # Whether a hook updates the CustomResourceDefinitions, which Helm itself never does.
  update: true

# Both need the Prometheus Operator's definitions.
monitoring:
  serviceMonitor: false
  alerts: false
  # Those by which your Prometheus selects them.
  labels: {}

test:
  # The tenant namespace in which `helm test` runs a job. Empty is the first of `tenants`.
  namespace: ""
