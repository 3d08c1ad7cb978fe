# Generated from the records in the crds module by its DefinitionsTest.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.karve.io
spec:
  group: karve.io
  names:
    kind: Cluster
    categories:
    - karve
    plural: clusters
    shortNames:
    - kcluster
    singular: cluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.name
      name: Cluster-Name
      priority: 0
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: Ready
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "Who may run jobs as whom, who the admins are, and the site's settings. There is one, named karve."
        properties:
          spec:
            default: {}
            description: The site's people and settings.
            properties:
              accounting:
                description: "How long job records are kept. Default: for good."
                properties:
                  retentionDays:
                    description: "How many days after its end a job's record is deleted. Without this, records are kept. sreport's totals always are."
                    maximum: 36500.0
                    minimum: 1.0
                    type: integer
                type: object
              admins:
                default:
                  users: []
                  kubernetesUsers: []
                  kubernetesGroups: []
                description: "Who may see and change everyone's jobs, and drain nodes."
                properties:
                  kubernetesGroups:
                    description: "Kubernetes groups, whose members call with a kubeconfig."
                    items:
                      type: string
                    type: array
                  kubernetesUsers:
                    description: "Kubernetes users, when they call with a kubeconfig."
                    items:
                      type: string
                    type: array
                  users:
                    description: "Unix users, when they call from a login node."
                    items:
                      type: string
                    type: array
                type: object
              allowedSystemUsers:
                description: "The Unix users below minimumUid, root among them, who may run jobs all the same."
                items:
                  type: string
                type: array
              completionHook:
                description: "A web server that is told of each job's end. Default: none."
                properties:
                  token:
                    description: "Whether to send a bearer token: the key token of the Secret karve-hook in the operator's namespace."
                    type: boolean
                  url:
                    description: "Where each end of a job is posted, as JSON."
                    maxLength: 2048
                    pattern: "^https?://[A-Za-z0-9.:\\[\\]-]+(/[A-Za-z0-9._~/?&=%:@+,-]*)?$"
                    type: string
                required:
                - url
                type: object
              health:
                default:
                  intervalSeconds: 300
                  timeoutSeconds: 60
                  maxDrainedPercent: 34
                  unkillableSeconds: 60
                  drainOnLostGpu: true
                description: "The checks that drain a node, and resume it once they pass."
                properties:
                  drainOnLostGpu:
                    default: true
                    description: Whether a node that loses a GPU is drained. Otherwise it goes on with the rest.
                    type: boolean
                  intervalSeconds:
                    default: 300
                    description: Seconds from one run of the script to the next.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  maxDrainedPercent:
                    default: 34
                    description: "The part of the compute nodes that the script may drain at once, and at least one. Further ones stay in service."
                    maximum: 100.0
                    minimum: 1.0
                    type: integer
                  script:
                    description: "A command line that /bin/sh runs as root on each compute node, which takes no jobs while it fails. Default: none."
                    maxLength: 8192
                    pattern: "^([^#]|#[^!])"
                    type: string
                  timeoutSeconds:
                    default: 60
                    description: "Seconds after which the script is killed, and has failed."
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  unkillableSeconds:
                    default: 60
                    description: Seconds for which a job's processes may outlive SIGKILL before their node is drained.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                type: object
              kubelet:
                default:
                  taintComputeNodes: false
                  guardPods: false
                  guardImagePullSecrets: []
                description: How Karve shares its compute nodes with Kubernetes.
                properties:
                  guardImage:
                    description: "The image of the guard pods: any that has sleep on its PATH."
                    minLength: 1
                    type: string
                  guardImagePullPolicy:
                    description: The pull policy of that image.
                    pattern: ^(Always|IfNotPresent|Never)$
                    type: string
                  guardImagePullSecrets:
                    description: The names of Secrets in the operator's namespace to pull that image with.
                    items:
                      type: string
                    type: array
                  guardPods:
                    default: false
                    description: "Whether each compute node gets a pod with a disruption budget, so that kubectl drain waits for its jobs. A node takes jobs only while that pod is Ready."
                    type: boolean
                  taintComputeNodes:
                    default: false
                    description: "Whether compute nodes get the taint karve.io/compute=true:NoSchedule, which keeps ordinary pods away."
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: guardPods needs a guardImage
                  rule: '!self.guardPods || has(self.guardImage)'
              licenses:
                description: "Software licences, as counts for the whole cluster."
                items:
                  properties:
                    count:
                      description: How many all running jobs may hold together.
                      maximum: 1.0E9
                      minimum: 0.0
                      type: integer
                    name:
                      description: The name that jobs give to --licenses.
                      maxLength: 128
                      pattern: "^[A-Za-z0-9_][A-Za-z0-9_.@+-]*$"
                      type: string
                  required:
                  - count
                  - name
                  type: object
                maxItems: 1000
                type: array
              mail:
                description: "The server that sends the mail which jobs ask for. Default: none is sent."
                properties:
                  domain:
                    description: "The domain of recipients that have none, such as Unix users. Default: the sender's."
                    pattern: "^[^@\\s]+$"
                    type: string
                  from:
                    description: The sender's address.
                    pattern: "^[^@\\s]+@[^@\\s]+$"
                    type: string
                  host:
                    description: The SMTP server's name or address.
                    maxLength: 253
                    minLength: 1
                    type: string
                  login:
                    description: "Whether to log in, with the keys username and password of the Secret karve-mail in the operator's namespace."
                    type: boolean
                  port:
                    description: "Its port. Default: 587 for StartTLS, 465 for TLS and 25 for None."
                    maximum: 65535.0
                    minimum: 1.0
                    type: integer
                  security:
                    description: "How the connection is protected: StartTLS, TLS or None. Default: StartTLS."
                    pattern: ^(StartTLS|TLS|None)$
                    type: string
                required:
                - from
                - host
                type: object
              maxProcessesPerJob:
                default: 32768
                description: The most processes and threads that a job may have on one node.
                maximum: 4194304.0
                minimum: 1.0
                type: integer
              minimumUid:
                default: 1000
                description: The lowest uid that is not a system user's.
                maximum: 4.294967294E9
                minimum: 1.0
                type: integer
              mounts:
                description: "Paths that must be mounted on a node before it takes a job, such as /home."
                items:
                  maxLength: 4096
                  type: string
                maxItems: 64
                type: array
              name:
                default: karve
                description: The name that jobs get as SLURM_CLUSTER_NAME.
                maxLength: 64
                pattern: "^[A-Za-z0-9_][A-Za-z0-9_.-]*$"
                type: string
              power:
                description: "How idle nodes are powered down, and woken when needed. Default: they stay on."
                properties:
                  bootSeconds:
                    default: 300
                    description: Seconds from power-on until a node takes jobs. It is woken so long before it is needed.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  commands:
                    description: "Command lines that /bin/sh runs as root on a login node, or failing that on another that is on. KARVE_NODE names the node to switch."
                    properties:
                      down:
                        description: Powers the node down.
                        maxLength: 8192
                        minLength: 1
                        pattern: "^([^#]|#[^!])"
                        type: string
                      up:
                        description: Powers the node up.
                        maxLength: 8192
                        minLength: 1
                        pattern: "^([^#]|#[^!])"
                        type: string
                    required:
                    - down
                    - up
                    type: object
                  downPerMinute:
                    default: 60
                    description: The most nodes that are powered down in any minute.
                    maximum: 100000.0
                    minimum: 1.0
                    type: integer
                  idleSeconds:
                    default: 1800
                    description: Seconds without a job after which a node is powered down. With 0 only scontrol does that.
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: integer
                  keepNodes:
                    description: "Nodes that stay on when idle, as a host list such as n[1-4],gpu1."
                    maxLength: 65536
                    minLength: 1
                    type: string
                  keepPartitions:
                    description: Partitions whose nodes stay on when idle.
                    items:
                      type: string
                    maxItems: 1000
                    type: array
                  redfish:
                    description: "Switches each node through its BMC, with the keys username, password and perhaps ca.crt of the Secret karve-bmc in the operator's namespace."
                    properties:
                      address:
                        description: "The BMC of each Node that has no bmc, such as https://{node}-bmc.example.org. Default: such nodes stay on."
                        maxLength: 2048
                        pattern: "^https://[A-Za-z0-9.:{}\\[\\]-]+(/[A-Za-z0-9._~/{}-]*)?$"
                        type: string
                      insecureSkipTlsVerify:
                        description: "Whether to accept any certificate, which gives the password to whoever can pose as a BMC. Default: false."
                        type: boolean
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .address
                      message: "must have {node} where the node's name goes"
                      rule: "!has(self.address) || self.address.contains('{node}')"
                  shutdownSeconds:
                    default: 180
                    description: Seconds that a node may take to go off.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  upPerMinute:
                    default: 60
                    description: The most nodes that are powered up in any minute.
                    maximum: 100000.0
                    minimum: 1.0
                    type: integer
                  wakeTimeoutSeconds:
                    default: 900
                    description: Seconds after which a node that has not woken is marked down.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: give exactly one of redfish and commands
                  rule: has(self.redfish) != has(self.commands)
                - fieldPath: .wakeTimeoutSeconds
                  message: must be at least bootSeconds
                  rule: self.bootSeconds <= self.wakeTimeoutSeconds
              priority:
                default:
                  firstCome: false
                  halfLifeSeconds: 604800
                  reservations: 2
                  weights:
                    age: 1
                    fairShare: 40320
                    size: 6480
                    runTime: 14400
                    partition: 20160
                    qos: 20160
                description: The order in which waiting jobs start.
                properties:
                  firstCome:
                    default: false
                    description: "Orders jobs by submission alone, less their nice. The weights then do not count."
                    type: boolean
                  halfLifeSeconds:
                    default: 604800
                    description: Seconds after which past use counts half for fair-share. With 0 it never fades.
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: integer
                  reservations:
                    default: 2
                    description: How many waiting jobs of each partition hold a reserved start. More make for less backfill.
                    maximum: 100.0
                    minimum: 1.0
                    type: integer
                  weights:
                    default:
                      age: 1
                      fairShare: 40320
                      size: 6480
                      runTime: 14400
                      partition: 20160
                      qos: 20160
                    description: The points of priority that each factor gives.
                    properties:
                      age:
                        default: 1
                        description: "For each minute since submission. It is at least 1, so that no job waits for ever."
                        maximum: 10000.0
                        minimum: 1.0
                        type: integer
                      fairShare:
                        default: 40320
                        description: "For a fair-share of 1, which is the best."
                        maximum: 1.0E8
                        minimum: 0.0
                        type: integer
                      partition:
                        default: 20160
                        description: For each point of the partition's priority.
                        maximum: 1.0E8
                        minimum: 0.0
                        type: integer
                      qos:
                        default: 20160
                        description: For each point of the QOS's priority.
                        maximum: 1.0E8
                        minimum: 0.0
                        type: integer
                      runTime:
                        default: 14400
                        description: "For a job that is predicted to be short and small. Where qos is not 0, it counts for less than that."
                        maximum: 1.0E8
                        minimum: 0.0
                        type: integer
                      size:
                        default: 6480
                        description: For a job that needs all of its partition's CPUs. Below 0 it favours small jobs.
                        maximum: 1.0E8
                        minimum: -1.0E8
                        type: integer
                    type: object
                type: object
              qsub:
                description: "Whose qsub, qstat and qdel these are where neither directives nor options tell: pbs, or sge for Grid Engine. Default: pbs."
                pattern: ^(pbs|sge)$
                type: string
              queue:
                default:
                  jobs: 50000
                  jobsPerUser: 37500
                  megabytes: 256
                  megabytesPerUser: 192
                description: "How many Jobs may be stored, ended ones too, before more are refused."
                properties:
                  jobs:
                    default: 50000
                    description: The most Jobs in all. An array is one.
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: integer
                  jobsPerUser:
                    default: 37500
                    description: The most Jobs of one Unix user.
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: integer
                  megabytes:
                    default: 256
                    description: "The most that all Jobs may take, with their scripts and environments. Keep it to an eighth of etcd's quota."
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: integer
                  megabytesPerUser:
                    default: 192
                    description: The most that one Unix user's Jobs may take.
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: integer
                type: object
              scripts:
                default: {}
                description: "The admin's scripts on the nodes: prologs, epilogs, reboot and boot check."
                properties:
                  bootCheck:
                    description: Must pass before a node that has rebooted takes jobs.
                    maxLength: 8192
                    pattern: "^([^#]|#[^!])"
                    type: string
                  jobEpilog:
                    description: Runs on a job's first node before its node epilog. A failure is logged.
                    maxLength: 8192
                    pattern: "^([^#]|#[^!])"
                    type: string
                  jobProlog:
                    description: "Runs on a job's first node once all node prologs have passed. If it fails, so does the job."
                    maxLength: 8192
                    pattern: "^([^#]|#[^!])"
                    type: string
                  nodeEpilog:
                    description: "Runs on each of a job's nodes after the job. If it fails, the node is drained."
                    maxLength: 8192
                    pattern: "^([^#]|#[^!])"
                    type: string
                  nodeProlog:
                    description: "Runs on each of a job's nodes before the job. If it fails, the node is drained and the job waits again."
                    maxLength: 8192
                    pattern: "^([^#]|#[^!])"
                    type: string
                  reboot:
                    description: "Reboots a node for scontrol reboot. Default: nodes cannot be rebooted."
                    maxLength: 8192
                    pattern: "^([^#]|#[^!])"
                    type: string
                  timeoutSeconds:
                    description: "Seconds after which any of these is killed, and has failed. Default: 300."
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                type: object
              submitRules:
                description: "Rules that route, complete or refuse each job, in order."
                items:
                  properties:
                    defaults:
                      additionalProperties:
                        type: string
                      description: Values for fields of a Job's spec that the job leaves unsaid.
                      type: object
                    name:
                      description: What messages call the rule.
                      maxLength: 63
                      minLength: 1
                      type: string
                    refuse:
                      description: Refuses the job with this message.
                      maxLength: 1000
                      minLength: 1
                      type: string
                    set:
                      additionalProperties:
                        type: string
                      description: "Values for fields of a Job's spec, whatever the job says."
                      type: object
                    when:
                      description: "A CEL condition on the job, as earlier rules have left it. Default: every job."
                      maxLength: 4096
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 100
                type: array
              tenants:
                description: "The namespaces in which Jobs may be created, each with the Unix user that they run as. All who may create or read Jobs there are that user."
                items:
                  properties:
                    namespace:
                      description: The namespace.
                      maxLength: 63
                      minLength: 1
                      type: string
                    user:
                      description: "The name of the Unix user, as the hosts know it."
                      minLength: 1
                      type: string
                  required:
                  - namespace
                  - user
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - namespace
                x-kubernetes-list-type: map
              timeZone:
                description: "The time zone of reports, such as Europe/Oslo. Default: UTC."
                maxLength: 64
                minLength: 1
                type: string
              timeouts:
                default:
                  killGraceSeconds: 30
                  silentNodeSeconds: 300
                  finishedJobSeconds: 300
                description: How long Karve waits for things.
                properties:
                  finishedJobSeconds:
                    default: 300
                    description: Seconds for which the Job of an ended sbatch job is kept. Its accounting record stays.
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: integer
                  killGraceSeconds:
                    default: 30
                    description: "Seconds from SIGTERM to SIGKILL, when a job is cancelled or passes its time limit."
                    maximum: 86400.0
                    minimum: 0.0
                    type: integer
                  silentNodeSeconds:
                    default: 300
                    description: Seconds of a node's silence after which its jobs that asked for requeue are run elsewhere.
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: integer
                type: object
              topology:
                description: "Which node labels name the network's switches. Default: jobs are placed without regard to switches."
                properties:
                  labels:
                    description: "The keys of the node labels that name each node's switches, from the top level down to the leaf."
                    items:
                      type: string
                    maxItems: 8
                    minItems: 1
                    type: array
                required:
                - labels
                type: object
              users:
                description: "People who use the commands with a kubeconfig as their own Unix user, as on a login node."
                items:
                  properties:
                    kubernetesUser:
                      description: The name that the API server knows the person by.
                      minLength: 1
                      type: string
                    user:
                      description: "The name of their Unix user, as the hosts know it."
                      minLength: 1
                      type: string
                  required:
                  - kubernetesUser
                  - user
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - kubernetesUser
                x-kubernetes-list-type: map
            type: object
            x-kubernetes-validations:
            - fieldPath: .mounts
              message: each must be an absolute path
              rule: "!has(self.mounts) || self.mounts.all(m, m.startsWith('/'))"
          status:
            default: {}
            description: Whether the operator has taken the settings.
            properties:
              conditions:
                description: "Whether the settings are in use, and if not, why."
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: "Why, in a sentence."
                      type: string
                    reason:
                      description: "Why, in one word."
                      type: string
                    status:
                      description: "True, False or Unknown."
                      type: string
                    type:
                      description: What the condition is about.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                default: -1
                description: The generation that this status is about; -1 until the operator has written one.
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: "there is one Cluster, and its metadata.name must be karve; the name that users see is spec.name"
          rule: self.metadata.name == 'karve'
    served: true
    storage: true
    subresources:
      status: {}
