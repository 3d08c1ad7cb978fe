# Generated from the records in the crds module by its DefinitionsTest.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: accounts.karve.io
spec:
  group: karve.io
  names:
    kind: Account
    categories:
    - karve
    plural: accounts
    shortNames:
    - kacct
    singular: account
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.parent
      name: Parent
      priority: 0
      type: string
    - jsonPath: .spec.shares
      name: Shares
      priority: 0
      type: integer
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
        description: "A group of users that jobs are charged to, with a share of the machine and limits."
        properties:
          spec:
            default: {}
            description: "The account's place in the tree, its members and its limits. A limit that is left out is no limit."
            properties:
              budget:
                description: What its jobs and its sub-accounts' may use in all.
                properties:
                  coreHours:
                    description: "The cores held, times the hours for which they were held."
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: integer
                  gpuHours:
                    description: The same for GPUs.
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: integer
                  since:
                    description: "The day from which use counts, such as 2027-01-01. Default: all use counts."
                    pattern: "^2[0-9]{3}-[0-9]{2}-[0-9]{2}$"
                    type: string
                type: object
              coordinators:
                description: The Unix users that may manage its members and sub-accounts with sacctmgr.
                items:
                  type: string
                type: array
              defaultQos:
                description: "The QOS of a job that asks for none. Default: the parent's, and in the end normal."
                type: string
              description:
                description: "Any text, which sacctmgr shows."
                type: string
              groups:
                description: "The Unix groups whose users may too, as the hosts know them."
                items:
                  type: string
                type: array
              limits:
                description: "For its jobs and its sub-accounts'. A sub-account's own perAccount, perUser and perJob stand in for these."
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
              membersOnly:
                description: "On the account root: whether users in no account are refused. By default they belong to root."
                type: boolean
              organization:
                description: "Any text, which sacctmgr shows."
                type: string
              parent:
                description: "The account above it. Default: root, which exists even if no Account defines it."
                maxLength: 253
                pattern: "^[a-z0-9_][a-z0-9_.+-]*$"
                type: string
              qos:
                description: "The QOS that its jobs may ask for. Default: the parent's, and in the end only the default QOS."
                items:
                  type: string
                type: array
              shares:
                default: 1
                description: "Its part of its parent's share, against that of its siblings."
                maximum: 2.147483647E9
                minimum: 0.0
                type: integer
              slurmName:
                description: "The name that jobs and commands use, which may have underscores. Default: the resource's name."
                maxLength: 253
                pattern: "^[a-z0-9_][a-z0-9_.+-]*$"
                type: string
              users:
                description: The Unix users that may charge jobs to it.
                items:
                  properties:
                    default:
                      description: "Whether the user's jobs come here when they name no account. If false, only when the user has no other."
                      type: boolean
                    defaultQos:
                      description: "This user's default QOS, in place of the account's."
                      type: string
                    limits:
                      description: "For this user's jobs, in place of the account's perUser."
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
                    name:
                      description: The Unix user.
                      maxLength: 256
                      minLength: 1
                      type: string
                    perJob:
                      description: "For each job of this user, in place of the account's perJob."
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
                    qos:
                      description: "The QOS that this user may ask for, in place of the account's."
                      items:
                        type: string
                      type: array
                    shares:
                      default: 1
                      description: "The user's part of the account's share, against that of its other users and sub-accounts."
                      maximum: 2.147483647E9
                      minimum: 0.0
                      type: integer
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
            type: object
            x-kubernetes-validations:
            - fieldPath: .slurmName
              message: "cannot be changed, since jobs refer to it"
              rule: "has(self.slurmName) ? has(oldSelf.slurmName) && self.slurmName == oldSelf.slurmName : !has(oldSelf.slurmName)"
          status:
            default: {}
            description: The resource as the operator sees it.
            properties:
              conditions:
                description: "Whether it is in use, and if not, why."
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
    served: true
    storage: true
    subresources:
      status: {}
