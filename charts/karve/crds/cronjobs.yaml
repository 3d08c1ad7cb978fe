# Generated from the records in the crds module by its DefinitionsTest.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: cronjobs.karve.io
spec:
  group: karve.io
  names:
    kind: CronJob
    categories:
    - karve
    plural: cronjobs
    shortNames:
    - kcron
    singular: cronjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.schedule
      name: Schedule
      priority: 0
      type: string
    - jsonPath: .spec.timeZone
      name: Zone
      priority: 0
      type: string
    - jsonPath: .spec.suspend
      name: Suspend
      priority: 0
      type: boolean
    - jsonPath: .status.active
      name: Active
      priority: 0
      type: integer
    - jsonPath: .status.lastScheduleTime
      name: Last
      priority: 0
      type: string
    - jsonPath: .status.nextScheduleTime
      name: Next
      priority: 0
      type: string
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Makes a Job at each tick of a schedule. Deleting a CronJob deletes those Jobs.
        properties:
          spec:
            description: When to run what. All of it can be changed; Jobs that were made stay as they are.
            properties:
              concurrencyPolicy:
                default: Forbid
                description: "While an earlier run waits or runs, Forbid skips a tick, Allow makes its run too, and Replace deletes the earlier one."
                enum:
                - Allow
                - Forbid
                - Replace
                type: string
              failedJobsHistoryLimit:
                default: 3
                description: How many Jobs that have ended in any other way are kept.
                maximum: 100.0
                minimum: 0.0
                type: integer
              jobTemplate:
                description: The Job to make.
                properties:
                  spec:
                    description: As in a Job.
                    properties:
                      account:
                        description: "The account to charge (--account). Default: the user's own."
                        type: string
                      args:
                        description: The script's arguments.
                        items:
                          type: string
                        type: array
                      array:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "Runs the script once for each of these indices (--array), such as 0-99, 1,3,7 or 0-99:4. With %8 at the end, at most 8 run at once."
                        x-kubernetes-int-or-string: true
                      attached:
                        description: Set by srun and salloc for an interactive job that ends with the command. Leave it out.
                        type: boolean
                      begin:
                        description: "The earliest start, such as 2027-01-31T14:00:00+01:00 or now+2hours (--begin). The zone defaults to UTC, and now is when the Job was accepted."
                        type: string
                      checkpointCommand:
                        description: "A shell command that takes a checkpoint, and exits with 0 when that is done (--checkpoint-command)."
                        type: string
                      checkpointDir:
                        description: "The folder for checkpoints, on a file system that the nodes share (--checkpoint-dir). Default: checkpoint-%j in the working folder."
                        type: string
                      checkpointInterval:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "How often a checkpoint is taken, written as timeLimit is (--checkpoint). Default: only before preemption, a drain and the time limit."
                        x-kubernetes-int-or-string: true
                      checkpointRestarts:
                        description: "The job is requeued at its time limit until it has had so many restarts (--checkpoint-restarts). Default: 20."
                        maximum: 1000.0
                        minimum: 0.0
                        type: integer
                      checkpointSignal:
                        description: "The signal that asks the script for a checkpoint, such as USR1. It answers by making the file $KARVE_CHECKPOINT_DONE (--checkpoint-signal)."
                        type: string
                      checkpointTimeout:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "How long a checkpoint may take, written as timeLimit is (--checkpoint-timeout). Default: 2 minutes."
                        x-kubernetes-int-or-string: true
                      comment:
                        description: "Any text, which is recorded and shown (--comment)."
                        type: string
                      constraint:
                        description: "Features that each node must have, such as avx512&ib (--constraint)."
                        type: string
                      containerEnv:
                        description: "Variables whose exported values win over the image's, such as PATH,LANG (--container-env). Those of env always do."
                        type: string
                      containerMountHome:
                        description: "Whether the user's home is mounted in the container (--no-container-mount-home). Default: true."
                        type: boolean
                      containerMounts:
                        description: "The host's files and folders to show in the container, such as /data:/data:ro,/projects/x:/work (--container-mounts)."
                        type: string
                      containerWorkdir:
                        description: "The folder in the container that the script starts in (--container-workdir). Default: workingDir."
                        type: string
                      coresPerSocket:
                        description: The fewest cores that each socket must have (--cores-per-socket).
                        maximum: 4096.0
                        minimum: 1.0
                        type: integer
                      cpusPerGpu:
                        description: "CPUs for each GPU, in place of cpusPerTask (--cpus-per-gpu)."
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: integer
                      cpusPerTask:
                        description: "How many CPUs each task gets (--cpus-per-task). Default: 1."
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: integer
                      deadline:
                        description: "The time by which the job must have ended, written as begin is (--deadline)."
                        type: string
                      dependency:
                        description: "What the job waits for, such as afterok:prepare:12,singleton (--dependency). A job is an id, or the name of a Job in this namespace, which need not exist yet."
                        type: string
                      dialect:
                        description: "The scheduler that the script was written for, whose directives are read and whose folders, file names and variables the job gets: slurm, pbs, lsf or sge. Default: the one whose directives the script has, or else slurm."
                        pattern: ^(slurm|pbs|lsf|sge)$
                        type: string
                      distribution:
                        description: "How steps deal their ranks to nodes and sockets, such as cyclic or plane=2:block (--distribution)."
                        maxLength: 64
                        type: string
                      env:
                        additionalProperties:
                          type: string
                        description: "Environment variables, set on top of the user's login environment."
                        type: object
                      envFrom:
                        description: "ConfigMaps and Secrets of this namespace whose keys become variables. Later ones win, and env wins over all. A Secret needs the label karve.io/env=true."
                        items:
                          properties:
                            configMapRef:
                              description: A ConfigMap.
                              properties:
                                name:
                                  description: "Its name, in the Job's namespace."
                                  maxLength: 253
                                  pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                  type: string
                                optional:
                                  description: Whether the job may start without it.
                                  type: boolean
                              required:
                              - name
                              type: object
                            prefix:
                              description: Put before each key.
                              maxLength: 64
                              pattern: "^[A-Za-z_][A-Za-z0-9_]*$"
                              type: string
                            secretRef:
                              description: A Secret with the label karve.io/env=true.
                              properties:
                                name:
                                  description: "Its name, in the Job's namespace."
                                  maxLength: 253
                                  pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                                  type: string
                                optional:
                                  description: Whether the job may start without it.
                                  type: boolean
                              required:
                              - name
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: give exactly one of configMapRef and secretRef
                            rule: has(self.configMapRef) != has(self.secretRef)
                        maxItems: 16
                        type: array
                      error:
                        description: "The file for standard error (--error). Default: the same as output."
                        type: string
                      exclude:
                        description: "Nodes that the job must not get, as a host list (--exclude)."
                        type: string
                      exclusive:
                        description: Whether the job gets its nodes to itself (--exclusive).
                        type: boolean
                      furtherParts:
                        description: "Makes the job heterogeneous: the spec's own size is its part 0, and these are parts 1, 2 and so on. All start together, each on nodes of its own (#SBATCH hetjob)."
                        items:
                          properties:
                            constraint:
                              description: "As in the spec, for this part."
                              type: string
                            coresPerSocket:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            cpusPerGpu:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            cpusPerTask:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            distribution:
                              description: "As in the spec, for this part. Default: that of the part before."
                              type: string
                            exclude:
                              description: "As in the spec, for this part. Default: that of the part before."
                              type: string
                            exclusive:
                              description: "As in the spec, for this part."
                              type: boolean
                            gpuBind:
                              description: "As in the spec, for this part."
                              type: string
                            gpus:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part."
                              x-kubernetes-int-or-string: true
                            gpusPerNode:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part."
                              x-kubernetes-int-or-string: true
                            gpusPerTask:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part."
                              x-kubernetes-int-or-string: true
                            gres:
                              description: "As in the spec, for this part."
                              type: string
                            hint:
                              description: "As in the spec, for this part."
                              type: string
                            memory:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part. Default: that of the part before."
                              x-kubernetes-int-or-string: true
                            memoryPerCpu:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part."
                              x-kubernetes-int-or-string: true
                            memoryPerGpu:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part."
                              x-kubernetes-int-or-string: true
                            minCpus:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            name:
                              description: "As in the spec, for this part. Default: that of the part before."
                              type: string
                            nodeList:
                              description: "As in the spec, for this part."
                              type: string
                            nodes:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part."
                              x-kubernetes-int-or-string: true
                            overcommit:
                              description: "As in the spec, for this part."
                              type: boolean
                            partition:
                              description: "As in the spec, for this part."
                              type: string
                            prefer:
                              description: "As in the spec, for this part."
                              type: string
                            socketsPerNode:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            tasks:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            tasksPerCore:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            tasksPerGpu:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            tasksPerNode:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            tasksPerSocket:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            threadsPerCore:
                              description: "As in the spec, for this part."
                              maximum: 2.147483647E9
                              minimum: 1.0
                              type: integer
                            tmpDisk:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "As in the spec, for this part."
                              x-kubernetes-int-or-string: true
                          type: object
                        maxItems: 31
                        type: array
                      gpuBind:
                        description: "Which GPUs each task of a step is shown: none, closest, single:N, per_task:N, map_gpu:LIST or mask_gpu:LIST (--gpu-bind)."
                        type: string
                      gpus:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "GPUs in all, written as gpusPerNode is (--gpus)."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be a count, such as 2, or a model and a count, such as v100:2"
                          rule: "string(self).matches('(?i)^([a-z0-9_.+-]+:[0-9]+|[a-z0-9_.+][a-z0-9_.+-]*)$')"
                      gpusPerNode:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "GPUs on each node: a count such as 2, or a model and a count such as v100:2 (--gpus-per-node)."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be a count, such as 2, or a model and a count, such as v100:2"
                          rule: "string(self).matches('(?i)^([a-z0-9_.+-]+:[0-9]+|[a-z0-9_.+][a-z0-9_.+-]*)$')"
                      gpusPerTask:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "GPUs for each task, written as gpusPerNode is (--gpus-per-task)."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be a count, such as 2, or a model and a count, such as v100:2"
                          rule: "string(self).matches('(?i)^([a-z0-9_.+-]+:[0-9]+|[a-z0-9_.+][a-z0-9_.+-]*)$')"
                      gres:
                        description: "Resources on each node other than GPUs, which Nodes define, such as scratch:100G,fpga:1 (--gres)."
                        type: string
                      hint:
                        description: "How the tasks of steps use threads and sockets: nomultithread, multithread, compute_bound or memory_bound (--hint)."
                        pattern: ^(nomultithread|multithread|compute_bound|memory_bound)$
                        type: string
                      hold:
                        description: Whether the job waits until scontrol releases it (--hold).
                        type: boolean
                      image:
                        description: "The container image that the script and its steps run in, such as registry.example.org/team/solver:1.2 (--container-image). Default: none, and they run on the host."
                        maxLength: 512
                        type: string
                      input:
                        description: "The file that the script reads as standard input (--input). Default: /dev/null."
                        type: string
                      interactive:
                        description: "Whether the job has no script, and only holds its nodes for srun --jobid until it is cancelled or reaches its time limit (salloc --no-shell)."
                        type: boolean
                      killOnInvalidDep:
                        description: "Whether the job is cancelled once its dependency can never be met (--kill-on-invalid-dep). Default: it waits, and says so."
                        type: boolean
                      licenses:
                        description: "The Cluster's licences that the job holds while it runs, such as ansys:4,matlab (--licenses)."
                        type: string
                      mailType:
                        description: "When to send mail: ALL, or a list such as BEGIN,END,FAIL,TIME_LIMIT_90 (--mail-type)."
                        type: string
                      mailUser:
                        description: "Where mail goes (--mail-user). Default: to the job's user."
                        type: string
                      memory:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "Memory on each node: megabytes, such as 500, or a size such as 4G; 0 is all of it (--mem). Default: the partition's default for each CPU."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be megabytes, such as 500, or a size such as 4G"
                          rule: "string(self).matches('(?i)^([0-9]+[.]?[0-9]*|[.][0-9]+) ?([kmgtp]i?b?)?$')"
                      memoryPerCpu:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "Memory for each CPU: megabytes, such as 500, or a size such as 4G (--mem-per-cpu)."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be megabytes, such as 500, or a size such as 4G"
                          rule: "string(self).matches('(?i)^([0-9]+[.]?[0-9]*|[.][0-9]+) ?([kmgtp]i?b?)?$')"
                      memoryPerGpu:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "Memory for each GPU: megabytes, such as 500, or a size such as 4G (--mem-per-gpu)."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be megabytes, such as 500, or a size such as 4G"
                          rule: "string(self).matches('(?i)^([0-9]+[.]?[0-9]*|[.][0-9]+) ?([kmgtp]i?b?)?$')"
                      minCpus:
                        description: The fewest CPUs that the job gets on each node (--mincpus).
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: integer
                      name:
                        description: "The name that squeue and sacct show (--job-name). Default: the resource's name."
                        type: string
                      nice:
                        description: How much to lower the job's priority (--nice).
                        maximum: 2.147483647E9
                        minimum: -2.147483648E9
                        type: integer
                      noKill:
                        description: "Whether the job must outlive the loss of any node but its first, which keeps it to one node (--no-kill)."
                        type: boolean
                      nodeList:
                        description: "Nodes that the job must get, as a host list such as n[1-4] (--nodelist)."
                        type: string
                      nodes:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "How many nodes: a count such as 2, or a range such as 2-4 (--nodes). Default: as few as the tasks need."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be a count from 1, such as 2, or a range such as 2-4"
                          rule: "string(self).matches('^0*[1-9][0-9]*(-[0-9]+)?$')"
                      openMode:
                        description: "What happens to an output file that exists: append or truncate (--open-mode). Default: truncate."
                        pattern: ^(append|truncate)$
                        type: string
                      output:
                        description: "The file for standard output, with patterns such as %j for the job id (--output). Default: slurm-%j.out."
                        type: string
                      overcommit:
                        description: Whether the tasks on a node share the CPUs of one (--overcommit).
                        type: boolean
                      partition:
                        description: "The partition to run in, by its Slurm name, or a list such as a,b to start in whichever is first (--partition). Default: the default partition."
                        type: string
                      prefer:
                        description: "Features to have if such nodes are free, written as constraint is (--prefer)."
                        type: string
                      qos:
                        description: "The quality of service (--qos). Default: the account's."
                        type: string
                      requeue:
                        description: Whether the job runs again after one of its nodes fails (--requeue).
                        type: boolean
                      reservation:
                        description: The reservation to run in (--reservation).
                        type: string
                      script:
                        description: "The batch script. It is run by the interpreter on its #! line."
                        minLength: 1
                        type: string
                      scriptBase64:
                        description: "The script in base64, for one that is not UTF-8."
                        minLength: 1
                        pattern: "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"
                        type: string
                      shell:
                        description: "The shell that runs a script with no #! line, and for sge any script (qsub -S). Default: the user's login shell."
                        type: string
                      signal:
                        description: "A signal so many seconds before the time limit: USR1@60 for the steps, B:USR1@60 for the script (--signal)."
                        type: string
                      socketsPerNode:
                        description: The fewest sockets that each node must have (--sockets-per-node).
                        maximum: 4096.0
                        minimum: 1.0
                        type: integer
                      spread:
                        description: Whether the tasks go to as many nodes as are free (--spread-job).
                        type: boolean
                      submission:
                        description: Filled in by the gateway for a job that came from sbatch. Leave it out.
                        properties:
                          dir:
                            description: The folder that sbatch ran in; absent if it came with a kubeconfig.
                            type: string
                          environment:
                            description: "The exported environment, compressed and in base64."
                            type: string
                          host:
                            description: The host that sbatch ran on.
                            type: string
                          jobId:
                            description: The id that sbatch printed.
                            maximum: 9.0E18
                            minimum: 1.0
                            type: integer
                          limits:
                            additionalProperties:
                              type: integer
                            description: The submitter's other soft limits that --propagate has named; -1 is unlimited.
                            type: object
                          loginEnvironment:
                            description: Whether the environment goes on top of the user's login environment.
                            type: boolean
                          node:
                            description: The node whose agent vouched for the user; absent if it came with a kubeconfig.
                            type: string
                          owner:
                            description: The Unix user who submitted the job.
                            properties:
                              gid:
                                description: The id of the user's primary group.
                                maximum: 4.294967295E9
                                minimum: 0.0
                                type: integer
                              group:
                                description: The name of the user's primary group.
                                type: string
                              name:
                                description: The user's name.
                                type: string
                              uid:
                                description: The user's id.
                                maximum: 4.294967295E9
                                minimum: 0.0
                                type: integer
                            required:
                            - gid
                            - group
                            - name
                            - uid
                            type: object
                          scriptPath:
                            description: "The file that sbatch read the script from, on that host."
                            type: string
                          stackBytes:
                            description: The submitter's stack limit in bytes; -1 is unlimited.
                            maximum: 9.0E18
                            minimum: -1.0
                            type: integer
                          tenant:
                            description: "The tenant's namespace that it came through with a kubeconfig, whose pull secrets it uses."
                            type: string
                          umask:
                            description: The submitter's umask.
                            maximum: 511.0
                            minimum: 0.0
                            type: integer
                        required:
                        - host
                        - jobId
                        - owner
                        - stackBytes
                        - umask
                        type: object
                      suspend:
                        description: While this is true the job does not start. One that has started runs on.
                        type: boolean
                      switches:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "The most leaf switches that the nodes should be under, and how long to wait for that, as in 1 or 2@30:00 (--switches)."
                        x-kubernetes-int-or-string: true
                      tasks:
                        description: "How many tasks (MPI ranks) in all (--ntasks). Default: one a node."
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: integer
                      tasksPerCore:
                        description: The most tasks on each core; 1 makes each CPU a whole core (--ntasks-per-core).
                        maximum: 4096.0
                        minimum: 1.0
                        type: integer
                      tasksPerGpu:
                        description: How many tasks share each GPU (--ntasks-per-gpu).
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: integer
                      tasksPerNode:
                        description: How many tasks on each node (--ntasks-per-node).
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: integer
                      tasksPerSocket:
                        description: The most tasks on each socket (--ntasks-per-socket).
                        maximum: 4096.0
                        minimum: 1.0
                        type: integer
                      threadsPerCore:
                        description: "The fewest threads that each core must have; 1 makes each CPU a whole core, even in a partition that counts threads (--threads-per-core)."
                        maximum: 4096.0
                        minimum: 1.0
                        type: integer
                      timeLimit:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "How long the job may run: minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m; 0 is unlimited (--time). Default: the partition's."
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "must be minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m"
                          rule: "string(self).matches('(?i)^([0-9]+(-|-[0-9]+)?(:[0-9]+){0,2}|([0-9]+[dhms]){1,4}|unlimited|infinite|-1)$')"
                      timeMin:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "The lowest time limit that the job will take in order to start sooner, written as timeLimit is (--time-min)."
                        x-kubernetes-int-or-string: true
                      tmpDisk:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "The least temporary disk that each node must have, written as memory is (--tmp)."
                        x-kubernetes-int-or-string: true
                      ttlSecondsAfterFinished:
                        description: "Delete the Job this many seconds after it ends. Default: keep it, since a GitOps tool would create and run a deleted Job again."
                        maximum: 2.147483647E9
                        minimum: 0.0
                        type: integer
                      useMinNodes:
                        description: Whether a range of nodes gets the fewest that will do (--use-min-nodes).
                        type: boolean
                      wckey:
                        description: "A word that is recorded, by which sacct can select jobs (--wckey)."
                        type: string
                      workingDir:
                        description: "The folder that the script starts in (--chdir). Default: the user's home."
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: "give exactly one of script and scriptBase64, or interactive: true for a job with no script"
                      rule: "[has(self.script), has(self.scriptBase64), has(self.interactive) && self.interactive].exists_one(x, x)"
                    - message: "give memory or memoryPerCpu, not both"
                      rule: '!(has(self.memory) && has(self.memoryPerCpu))'
                required:
                - spec
                type: object
              schedule:
                description: "Minute, hour, day, month and day of the week, as in 30 2 * * mon-fri; or @daily and the like."
                maxLength: 1024
                type: string
              scrontab:
                description: Filled in by the gateway for a table that came from scrontab. Leave it out.
                properties:
                  owner:
                    description: The Unix user whose table it is.
                    properties:
                      gid:
                        description: The id of the user's primary group.
                        maximum: 4.294967295E9
                        minimum: 0.0
                        type: integer
                      group:
                        description: The name of the user's primary group.
                        type: string
                      name:
                        description: The user's name.
                        type: string
                      uid:
                        description: The user's id.
                        maximum: 4.294967295E9
                        minimum: 0.0
                        type: integer
                    required:
                    - gid
                    - group
                    - name
                    - uid
                    type: object
                  text:
                    description: "The table, as scrontab -l prints it."
                    type: string
                required:
                - owner
                - text
                type: object
              startingDeadlineSeconds:
                description: "Skip a tick whose Job could not be made within so many seconds. Default: make the last one that was missed, however late."
                maximum: 2.147483647E9
                minimum: 10.0
                type: integer
              successfulJobsHistoryLimit:
                default: 3
                description: How many Jobs that have completed are kept.
                maximum: 100.0
                minimum: 0.0
                type: integer
              suspend:
                description: "While this is true no run is made, and none is made up for afterwards."
                type: boolean
              timeZone:
                description: "The schedule's zone, such as Europe/Oslo. Default: the Cluster's."
                type: string
            type: object
            x-kubernetes-validations:
            - message: give schedule and jobTemplate
              rule: "has(self.scrontab) ? !has(self.schedule) && !has(self.jobTemplate) : has(self.schedule) && has(self.jobTemplate)"
          status:
            default: {}
            description: How far the schedule has come.
            properties:
              active:
                description: How many of its Jobs wait or run.
                type: integer
              conditions:
                description: "Ready; and for GitOps tools Stalled or Suspended, where they hold."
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
              lastScheduleTime:
                description: The last tick for which a Job was made.
                format: date-time
                type: string
              message:
                description: "Why the last tick has no Job, if it has none."
                type: string
              nextScheduleTime:
                description: The next tick; absent while it makes no Jobs.
                format: date-time
                type: string
              observedGeneration:
                default: -1
                description: The generation that this status is about; -1 until the operator has written one.
                type: integer
              owed:
                additionalProperties:
                  type: string
                description: "For the operator: the first tick that has not been dealt with, by a digest of its schedule."
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: "a CronJob's name has at most 63 characters, since its Jobs have it as a label"
          rule: self.metadata.name.size() <= 63
    served: true
    storage: true
    subresources:
      status: {}
