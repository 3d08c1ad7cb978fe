# Who may run jobs: each namespace, and the Unix user of the hosts that its jobs run as. Everyone who may create or read
# Jobs in the namespace is that user. An example is {physics: ada}.
tenants: {}

# Each Partition's name and spec (kubectl explain kpart.spec). `main: null` removes the default one.
partitions:
  main:
    # Jobs that name no partition come here.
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
  # For all of Karve's pods.
  pullPolicy: IfNotPresent
  # Secrets in the release's namespace, as in [{name: my-registry}].
  pullSecrets: []

operator:
  # The image's name, between the prefix and the tag.
  image: karve-operator
  # More than one needs PostgreSQL.
  replicas: 1
  resources:
    # Those of each replica.
    requests: {cpu: 250m, memory: 1Gi}
    # The heap is 70% of the memory. The default holds about 3,000 nodes and a full queue.
    limits: {memory: 2Gi}
  # Where the operator and the chart's hooks may run.
  nodeSelector: {}
  # For the same pods, which always tolerate the taint of compute nodes.
  tolerations: []
  # For the same pods.
  priorityClassName: ""
  # The volume of the SQLite database. With neither className nor node it comes from the default StorageClass, and
  # where Helm can see that there is none, from a node that the chart picks.
  storage:
    # A job's record takes about a kilobyte, and a backup as much again for a moment.
    size: 10Gi
    # A StorageClass that is not NFS.
    className: ""
    # The kubernetes.io/hostname of the node that keeps it in `path`, and so always runs the operator.
    node: ""
    # The folder on that node.
    path: /var/lib/karve-operator

# Keeps the job records in PostgreSQL instead of SQLite.
postgresql:
  # A Secret in the release's namespace.
  secret: ""
  # Its key that has the JDBC URL, as in jdbc:postgresql://db:5432/karve.
  urlKey: url
  # Its key that has a user who may create tables.
  userKey: username
  # Its key that has the password.
  passwordKey: password
  # Copies the records from SQLite's volume into the empty database, once.
  moveFromSqlite: false

# An agent runs on each node that is labelled karve.io/compute=true or karve.node-restriction.kubernetes.io/login=true.
agent:
  # The image's name, between the prefix and the tag.
  image: karve-agent
  resources:
    # The agent's own. Jobs are outside its pod.
    requests: {cpu: 100m, memory: 256Mi}
  # By default no taint keeps an agent away.
  tolerations:
    - operator: Exists
  # Keeps a full node from evicting its agent.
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
  # The folder on the host for Karve's programs.
  programsDir: /opt/karve
  # The folder on the host for the node's key and the keeper's journal and log.
  stateDir: /var/lib/karve

# `karve dashboard` needs none of this. With a host, people also reach the dashboard there, and sign in by OpenID Connect.
dashboard:
  # The dashboard's DNS name, as in hpc.example.org.
  host: ""
  ingress:
    # Switch it off to route to the Service karve-dashboard in another way, which must end TLS.
    create: true
    # Empty is the default IngressClass.
    className: ""
    # Those of the Ingress.
    annotations: {}
    # The Secret with the host's certificate. Empty is the controller's default one.
    tlsSecret: ""
  oidc:
    # The provider's https URL.
    issuer: ""
    # The provider must allow this client the redirect to https://HOST/callback.
    clientId: ""
    # A Secret in the release's namespace.
    secret: ""
    # Its key that has the client's secret.
    secretKey: clientSecret
    # Asked for besides openid, with spaces between.
    scopes: email
    # A person's name for the Cluster's users and admins. Take a claim that people cannot change themselves.
    usernameClaim: email
    # Put before that name.
    usernamePrefix: ""
    # A person's groups, for the Cluster's admins. Empty is none.
    groupsClaim: ""
    # Put before each group.
    groupsPrefix: ""

definitions:
  # Whether a hook updates the CustomResourceDefinitions, which Helm itself never does. Without it, apply charts/karve/crds
  # with kubectl apply --server-side --force-conflicts before each upgrade.
  update: true

# Both need the Prometheus Operator's definitions.
monitoring:
  # Whether to make a ServiceMonitor for the operator's metrics.
  serviceMonitor: false
  # Whether to make a PrometheusRule of alerts.yaml.
  alerts: false
  # Those by which your Prometheus selects them.
  labels: {}

test:
  # The tenant namespace in which `helm test` runs a job. Empty is the first of `tenants`.
  namespace: ""
