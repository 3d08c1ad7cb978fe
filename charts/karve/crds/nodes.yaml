# Generated from the records in the crds module by its DefinitionsTest.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodes.karve.io
spec:
  group: karve.io
  names:
    kind: Node
    categories:
    - karve
    plural: nodes
    shortNames:
    - knode
    - knodes
    singular: node
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      priority: 0
      type: string
    - jsonPath: .status.hardware.coreCount
      name: Cores
      priority: 0
      type: integer
    - jsonPath: .status.hardware.memoryMegabytes
      name: Memory-MB
      priority: 0
      type: integer
    - jsonPath: .status.hardware.gpuCount
      name: GPUs
      priority: 0
      type: integer
    - jsonPath: .status.reason
      name: Reason
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    - jsonPath: .status.compute
      name: Compute
      priority: 1
      type: boolean
    - jsonPath: .status.login
      name: Login
      priority: 1
      type: boolean
    - jsonPath: .spec.features
      name: Features
      priority: 1
      type: string
    - jsonPath: .status.address
      name: Address
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: "A host that runs Karve's agent, named like its Kubernetes node. The operator creates it when the agent first registers, unless an admin already has."
        properties:
          spec:
            default: {}
            description: "An admin's settings for the host. Its hardware is discovered, and is in the status."
            properties:
              bmc:
                description: "The URL of its BMC, or of its Redfish system where the BMC has several. Default: by the Cluster's power.redfish.address."
                maxLength: 2048
                pattern: "^https://[A-Za-z0-9.:\\[\\]-]+(/[A-Za-z0-9._~/-]*)?$"
                type: string
              compute:
                description: "Whether the node runs jobs. Default: whether the Kubernetes node has the label karve.io/compute=true."
                type: boolean
              drain:
                description: Set this to let the node finish its jobs and take no more.
                properties:
                  reason:
                    description: "Why, as sinfo -R shows it."
                    minLength: 1
                    type: string
                required:
                - reason
                type: object
              features:
                description: "Words that jobs can ask for with --constraint, such as avx512."
                items:
                  maxLength: 4096
                  type: string
                maxItems: 64
                type: array
              gres:
                description: "Countable resources that jobs can ask for with --gres. GPUs are discovered, and are not listed here."
                items:
                  properties:
                    count:
                      anyOf:
                      - type: integer
                      - type: string
                      description: "How much there is: a whole number, which may end in K, M, G, T or P for powers of 1024."
                      x-kubernetes-int-or-string: true
                    devices:
                      description: One device file for each unit. A job can open only those that it is given.
                      items:
                        type: string
                      maxItems: 256
                      type: array
                    name:
                      description: "What jobs call it, such as scratch."
                      pattern: "^[a-z][a-z0-9_.-]{0,62}$"
                      type: string
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of count and devices
                    rule: has(self.count) != has(self.devices)
                  - fieldPath: .devices
                    message: each must be an absolute path
                    rule: "!has(self.devices) || self.devices.all(d, d.startsWith('/'))"
                maxItems: 64
                type: array
              login:
                description: "Whether this is a login node, which vouches for any user, admins too. Other nodes vouch only for users with a job on them. Default: whether the Kubernetes node has the label karve.node-restriction.kubernetes.io/login=true."
                type: boolean
              mounts:
                description: "Paths that must be mounted before the node takes a job, besides the Cluster's."
                items:
                  maxLength: 4096
                  type: string
                maxItems: 64
                type: array
              reserved:
                description: "What is kept from jobs, for the system and for pods. What is not given here is worked out from the kubelet's reserve and the requests of the node's pods."
                properties:
                  cores:
                    description: How many physical cores.
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: integer
                  memory:
                    anyOf:
                    - type: integer
                    - type: string
                    description: "How much memory: megabytes, such as 500, or a size such as 4G."
                    x-kubernetes-int-or-string: true
                type: object
                x-kubernetes-validations:
                - fieldPath: .memory
                  message: "must be megabytes, such as 500, or a size such as 4G"
                  rule: "!has(self.memory) || string(self.memory).matches('(?i)^([0-9]+[.]?[0-9]*|[.][0-9]+) ?([kmgtp]i?b?)?$')"
              tmpDisk:
                anyOf:
                - type: integer
                - type: string
                description: "The size of its temporary disk, which jobs can require with --tmp: megabytes, such as 500, or a size such as 4G. Default: 0."
                x-kubernetes-int-or-string: true
            type: object
            x-kubernetes-validations:
            - fieldPath: .features
              message: "each must be one word that starts with a letter or digit, and may also have _ . : = / + -"
              rule: "!has(self.features) || self.features.all(f, f.matches('^[A-Za-z0-9][A-Za-z0-9_.:=/+-]*$'))"
            - fieldPath: .mounts
              message: each must be an absolute path
              rule: "!has(self.mounts) || self.mounts.all(m, m.startsWith('/'))"
          status:
            default: {}
            description: The node's hardware and state. Only the operator writes it.
            properties:
              address:
                description: "Where other agents reach this node's agent, as host:port."
                type: string
              bootId:
                description: The boot of the host that its agent last reported.
                type: string
              compute:
                description: "Whether it runs jobs, by its spec or its label."
                type: boolean
              conditions:
                description: "Ready, which is true while the node takes jobs, sleeps or is drained by its spec, and Stalled if the spec cannot be used."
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
              hardware:
                description: What the agent discovered.
                properties:
                  coreCount:
                    description: How many physical cores.
                    type: integer
                  cores:
                    description: The physical cores. A job's share names them by their position here.
                    items:
                      properties:
                        numa:
                          description: Its NUMA node.
                          type: integer
                        socket:
                          description: The socket that it is on.
                          type: integer
                        threads:
                          description: "The kernel's numbers for its hardware threads, such as 0,32."
                          type: string
                      required:
                      - threads
                      type: object
                    type: array
                  gpuCount:
                    description: How many GPUs work.
                    type: integer
                  gpus:
                    description: The GPUs. A job's share names them by their position here.
                    items:
                      properties:
                        bus:
                          description: Its card's PCI address.
                          type: string
                        devices:
                          description: The device files on the host that a job needs for it.
                          items:
                            type: string
                          type: array
                        fault:
                          description: Why no job gets it.
                          type: string
                        kind:
                          description: "NVIDIA, MIG for an instance of an NVIDIA card, or AMD."
                          type: string
                        model:
                          description: "The model, in lower case."
                          type: string
                        numa:
                          description: The NUMA node that it is attached to.
                          type: integer
                        order:
                          description: "Its index for CUDA in PCI order, or for ROCm, outside any job."
                          type: integer
                        retired:
                          description: Whether it is gone because its card was partitioned anew. It holds its position until a reboot.
                          type: boolean
                        uuid:
                          description: What it is known by across restarts.
                          type: string
                      required:
                      - bus
                      - devices
                      - kind
                      - model
                      - uuid
                      type: object
                    type: array
                  memoryMegabytes:
                    description: "The memory, in megabytes of 2^20 bytes."
                    type: integer
                  numaNodes:
                    description: How many NUMA nodes.
                    type: integer
                  sockets:
                    description: How many processor sockets.
                    type: integer
                  threadCount:
                    description: How many hardware threads.
                    type: integer
                required:
                - cores
                - gpus
                type: object
              history:
                description: "Its latest changes of state, oldest first."
                items:
                  properties:
                    by:
                      description: "Who made it: an admin, kubernetes or karve."
                      type: string
                    reason:
                      description: Why.
                      type: string
                    state:
                      description: "The state that it led to, with +RebootRequested, +RebootIssued or +Checking."
                      type: string
                    time:
                      description: When the change was seen.
                      format: date-time
                      type: string
                  required:
                  - by
                  - state
                  - time
                  type: object
                type: array
              limitsEnforced:
                description: "False where the keeper has no cgroups, so that a job can use more than its share."
                type: boolean
              login:
                description: "Whether it is a login node, by its spec or its label."
                type: boolean
              observedGeneration:
                default: -1
                description: The generation that this status is about; -1 until the operator has written one.
                type: integer
              outage:
                description: "A drain or down set by scontrol, or by the operator after a fault. scontrol resume lifts it."
                properties:
                  by:
                    description: Who set it.
                    type: string
                  down:
                    description: "Whether the node is down and has lost its jobs, rather than draining."
                    type: boolean
                  reason:
                    description: Why.
                    type: string
                  since:
                    description: When it was set.
                    format: date-time
                    type: string
                required:
                - by
                - reason
                - since
                type: object
              reason:
                description: "Why the node takes no jobs, or else which of its GPUs have failed."
                type: string
              reservedCores:
                description: The physical cores that are kept from jobs.
                type: integer
              reservedMemoryMegabytes:
                description: "The memory that is kept from jobs, in megabytes of 2^20 bytes."
                type: integer
              state:
                description: "Ready, Drain, Down, NotResponding, Unhealthy, PoweringDown, PoweredDown or PoweringUp. What jobs hold of it changes too often to be stored: see sinfo."
                type: string
              upkeep:
                description: "Its reboots and its power, and the checks after a boot."
                properties:
                  check:
                    description: "Present from a boot, or a loss of hardware, until the node has passed its checks."
                    properties:
                      before:
                        description: What the node had before.
                        properties:
                          cores:
                            description: Physical cores.
                            type: integer
                          gpuCards:
                            description: GPU cards that work.
                            type: integer
                          memoryMegabytes:
                            description: "Memory, in megabytes of 2^20 bytes."
                            type: integer
                        type: object
                      lost:
                        description: "Whether there was no boot, and the node lost hardware while it ran."
                        type: boolean
                      planned:
                        description: Whether Karve had issued the reboot.
                        type: boolean
                      problem:
                        description: Why the last try failed.
                        type: string
                      since:
                        description: When the boot or the loss was noticed.
                        format: date-time
                        type: string
                    required:
                    - before
                    - since
                    type: object
                  equipment:
                    description: "What the node had on the boot in bootId, and must have after the next."
                    properties:
                      cores:
                        description: Physical cores.
                        type: integer
                      gpuCards:
                        description: GPU cards that work.
                        type: integer
                      memoryMegabytes:
                        description: "Memory, in megabytes of 2^20 bytes."
                        type: integer
                    type: object
                  power:
                    description: Where it stands in being powered down and up; absent while it is simply on.
                    properties:
                      by:
                        description: Who began that.
                        type: string
                      called:
                        description: Whether an admin wants it on again.
                        type: boolean
                      reason:
                        description: "Why an admin asked, or what last went wrong in switching it."
                        type: string
                      since:
                        description: When.
                        format: date-time
                        type: string
                      stage:
                        description: "REQUESTED, REQUESTED_ASAP, POWERING_DOWN, POWERED_DOWN, POWERING_UP, WAKE_FAILED or STAYED_ON."
                        type: string
                    required:
                    - by
                    - since
                    - stage
                    type: object
                  reboot:
                    description: A reboot that scontrol has asked for.
                    properties:
                      asap:
                        description: Whether the node takes no more jobs meanwhile.
                        type: boolean
                      by:
                        description: Who asked.
                        type: string
                      issuedOn:
                        description: The boot that is to be ended; absent until the node is idle.
                        type: string
                      nextState:
                        description: "What becomes of its outage afterwards: UNCHANGED, RESUME or DOWN."
                        type: string
                      reason:
                        description: Why.
                        type: string
                      since:
                        description: When.
                        format: date-time
                        type: string
                    required:
                    - by
                    - nextState
                    - since
                    type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
