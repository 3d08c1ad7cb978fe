# Generated from the records in the crds module by its DefinitionsTest.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: partitions.karve.io
spec:
  group: karve.io
  names:
    kind: Partition
    categories:
    - karve
    plural: partitions
    shortNames:
    - kpart
    singular: partition
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.state
      name: State
      priority: 0
      type: string
    - jsonPath: .spec.default
      name: Default
      priority: 0
      type: boolean
    - jsonPath: .spec.maxTime
      name: Max-Time
      priority: 0
      type: string
    - jsonPath: .status.nodeCount
      name: Nodes
      priority: 0
      type: integer
    - jsonPath: .status.nodes
      name: Node-List
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    - jsonPath: .spec.slurmName
      name: Slurm-Name
      priority: 1
      type: string
    - jsonPath: .spec.priority
      name: Priority
      priority: 1
      type: integer
    name: v1
    schema:
      openAPIV3Schema:
        description: "A queue over a set of nodes, with limits for its jobs. Partitions may share nodes."
        properties:
          spec:
            default: {}
            description: The partition's nodes and limits. With neither nodes nor nodeSelector it has all nodes; a limit that is left out is no limit.
            properties:
              allow:
                description: "Who may use it. A job must be on each list that is given. Default: all may."
                properties:
                  accounts:
                    description: "The accounts, each with its sub-accounts."
                    items:
                      type: string
                    type: array
                  groups:
                    description: "The Unix groups, of which a job's owner must be in one."
                    items:
                      type: string
                    type: array
                  qos:
                    description: The QOS.
                    items:
                      type: string
                    type: array
                type: object
              billing:
                description: "What a job costs, in a unit of your choice. A change holds for the jobs that start after it. Default: 1 for an hour of one CPU."
                properties:
                  combine:
                    description: "Sum charges for a job's CPUs, memory and GPUs; Max only for the dearest of the three. Default: Sum."
                    pattern: ^(Sum|Max)$
                    type: string
                  cpu:
                    description: "For an hour of one CPU. Default: 0."
                    maximum: 10000.0
                    minimum: 0.0
                    type: number
                  gpu:
                    description: "For an hour of one GPU. Default: 0."
                    maximum: 10000.0
                    minimum: 0.0
                    type: number
                  memoryPerGigabyte:
                    description: "For an hour of 2^30 bytes of memory. Default: 0."
                    maximum: 10000.0
                    minimum: 0.0
                    type: number
                  node:
                    description: "For an hour on one node, on top of the rest. Default: 0."
                    maximum: 10000.0
                    minimum: 0.0
                    type: number
                type: object
              countThreads:
                default: false
                description: Whether a CPU is a hardware thread rather than a physical core. Jobs never share a core either way.
                type: boolean
              default:
                default: false
                description: Whether jobs that name no partition come here.
                type: boolean
              defaultMemoryPerCpu:
                anyOf:
                - type: integer
                - type: string
                description: "Memory for each CPU of a job that asks for none: megabytes, such as 500, or a size such as 4G. Default: the node's memory divided by its CPUs."
                x-kubernetes-int-or-string: true
              defaultTime:
                anyOf:
                - type: integer
                - type: string
                description: "The time limit of a job that asks for none: minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m. Default: maxTime."
                x-kubernetes-int-or-string: true
              idle:
                description: "When jobs that waste what they hold are flagged, and idle ones ended."
                properties:
                  endAfter:
                    anyOf:
                    - type: integer
                    - type: string
                    description: "How long a job may be idle before it is cancelled: minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m. Default: it is not."
                    x-kubernetes-int-or-string: true
                  flagAfter:
                    anyOf:
                    - type: integer
                    - type: string
                    description: "How long a job must be idle, or use far less than it holds, to be flagged: minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m. 0 is never. Default: 5 minutes."
                    x-kubernetes-int-or-string: true
                type: object
                x-kubernetes-validations:
                - fieldPath: .flagAfter
                  message: "must be minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m"
                  rule: "!has(self.flagAfter) || string(self.flagAfter).matches('(?i)^([0-9]+(-|-[0-9]+)?(:[0-9]+){0,2}|([0-9]+[dhms]){1,4}|unlimited|infinite|-1)$')"
                - fieldPath: .endAfter
                  message: "must be minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m"
                  rule: "!has(self.endAfter) || string(self.endAfter).matches('(?i)^([0-9]+(-|-[0-9]+)?(:[0-9]+){0,2}|([0-9]+[dhms]){1,4}|unlimited|infinite|-1)$')"
              limits:
                description: "Limits for its jobs, beside those of their accounts and QOS."
                properties:
                  perAccount:
                    description: For the jobs that are charged to any one account.
                    properties:
                      cores:
                        description: The most cores that running jobs may hold.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      gpus:
                        description: The most GPUs that running jobs may hold.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      nodes:
                        description: "The most nodes that running jobs may hold, with each job counting its own."
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      runningJobs:
                        description: The most jobs that may run at once.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      submittedJobs:
                        description: "The most jobs that may wait or run, with each task of an array as one."
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                    type: object
                  perJob:
                    description: For any one job.
                    properties:
                      cores:
                        description: The most cores.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      gpus:
                        description: The most GPUs.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      nodes:
                        description: The most nodes.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      time:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "The longest time limit, which a job that asks for none gets at most: minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m."
                        x-kubernetes-int-or-string: true
                    type: object
                  perUser:
                    description: For the jobs of any one user.
                    properties:
                      cores:
                        description: The most cores that running jobs may hold.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      gpus:
                        description: The most GPUs that running jobs may hold.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      nodes:
                        description: "The most nodes that running jobs may hold, with each job counting its own."
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      runningJobs:
                        description: The most jobs that may run at once.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      submittedJobs:
                        description: "The most jobs that may wait or run, with each task of an array as one."
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                    type: object
                  total:
                    description: For all the jobs together.
                    properties:
                      cores:
                        description: The most cores that running jobs may hold.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      gpus:
                        description: The most GPUs that running jobs may hold.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      nodes:
                        description: "The most nodes that running jobs may hold, with each job counting its own."
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      runningJobs:
                        description: The most jobs that may run at once.
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      submittedJobs:
                        description: "The most jobs that may wait or run, with each task of an array as one."
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                    type: object
                type: object
              maxCpusPerNode:
                description: The most CPUs that a job may have on one node.
                maximum: 2.147483647E9
                minimum: 1.0
                type: integer
              maxMemoryPerNode:
                anyOf:
                - type: integer
                - type: string
                description: "The most memory that a job may have on one node: megabytes, such as 500, or a size such as 4G."
                x-kubernetes-int-or-string: true
              maxNodes:
                description: The most nodes that a job may have.
                maximum: 2.147483647E9
                minimum: 1.0
                type: integer
              maxTime:
                anyOf:
                - type: integer
                - type: string
                description: "The longest time limit that a job may have: minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m."
                x-kubernetes-int-or-string: true
              minNodes:
                default: 1
                description: The fewest nodes that a job may have.
                maximum: 2.147483647E9
                minimum: 1.0
                type: integer
              nodeSelector:
                additionalProperties:
                  type: string
                description: "The nodes, as the labels that each must have, on its Kubernetes node or on its Karve Node."
                type: object
              nodes:
                description: "The nodes, as a host list such as n[1-4],gpu1."
                minLength: 1
                type: string
              preemption:
                description: "Lets the jobs of partitions with a higher priority preempt this one's. Default: they cannot."
                properties:
                  graceSeconds:
                    default: 0
                    description: Seconds from the signal that warns the job until it is stopped.
                    maximum: 86400.0
                    minimum: 0.0
                    type: integer
                  mode:
                    default: Requeue
                    description: Requeue stops the job and has it wait again; Cancel ends it; Suspend freezes it and lends only its cores.
                    enum:
                    - Cancel
                    - Requeue
                    - Suspend
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .graceSeconds
                  message: "must be left out with Suspend, which loses no work and sends no signal"
                  rule: self.mode != 'Suspend' || self.graceSeconds == 0
              priority:
                default: 1
                description: "Jobs of a partition with a higher priority go first: by default each point is worth two weeks of waiting."
                maximum: 65533.0
                minimum: 0.0
                type: integer
              slurmName:
                description: "The name that jobs and commands use, which may have capitals and underscores, such as CPU-Large. Default: the resource's name."
                maxLength: 253
                pattern: "^[A-Za-z0-9_][A-Za-z0-9_.+-]*$"
                type: string
              state:
                default: Up
                description: Up takes and starts jobs; Down takes jobs and starts none; Drain takes no new jobs and starts those that wait.
                enum:
                - Down
                - Drain
                - Up
                type: string
            type: object
            x-kubernetes-validations:
            - message: "give nodes or nodeSelector, not both"
              rule: '!(has(self.nodes) && has(self.nodeSelector))'
            - fieldPath: .slurmName
              message: "cannot be changed, since jobs refer to it; make a new Partition"
              rule: "has(self.slurmName) ? has(oldSelf.slurmName) && self.slurmName == oldSelf.slurmName : !has(oldSelf.slurmName)"
            - fieldPath: .maxNodes
              message: must be at least minNodes
              rule: '!has(self.maxNodes) || self.minNodes <= self.maxNodes'
            - fieldPath: .defaultTime
              message: "must be minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m"
              rule: "!has(self.defaultTime) || string(self.defaultTime).matches('(?i)^([0-9]+(-|-[0-9]+)?(:[0-9]+){0,2}|([0-9]+[dhms]){1,4}|unlimited|infinite|-1)$')"
            - fieldPath: .maxTime
              message: "must be minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m"
              rule: "!has(self.maxTime) || string(self.maxTime).matches('(?i)^([0-9]+(-|-[0-9]+)?(:[0-9]+){0,2}|([0-9]+[dhms]){1,4}|unlimited|infinite|-1)$')"
            - fieldPath: .defaultMemoryPerCpu
              message: "must be megabytes, such as 500, or a size such as 4G"
              rule: "!has(self.defaultMemoryPerCpu) || string(self.defaultMemoryPerCpu).matches('(?i)^([0-9]+[.]?[0-9]*|[.][0-9]+) ?([kmgtp]i?b?)?$')"
            - fieldPath: .maxMemoryPerNode
              message: "must be megabytes, such as 500, or a size such as 4G"
              rule: "!has(self.maxMemoryPerNode) || string(self.maxMemoryPerNode).matches('(?i)^([0-9]+[.]?[0-9]*|[.][0-9]+) ?([kmgtp]i?b?)?$')"
          status:
            default: {}
            description: The partition as the operator sees it.
            properties:
              conditions:
                description: "Whether the partition is in use, and if not, why."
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
              nodeCount:
                description: How many nodes it has.
                type: integer
              nodes:
                description: "The partition's nodes, as a host list."
                type: string
              observedGeneration:
                default: -1
                description: The generation that this status is about; -1 until the operator has written one.
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
