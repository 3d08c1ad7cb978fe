# The site of record-fixtures. Nothing listens at its mail server or its hook, so their queues stay full.
apiVersion: karve.io/v1
kind: Cluster
metadata: {name: karve}
spec:
  timeZone: Europe/Oslo
  licenses: [{name: ansys, count: 20}]
  timeouts: {killGraceSeconds: 2, finishedJobSeconds: 3600}
  scripts: {nodeProlog: "true", jobEpilog: "true"}
  mail: {host: 127.0.0.1, port: 1, security: None, from: karve@example.org}
  completionHook: {url: "http://127.0.0.1:1/ends"}
  submitRules:
    - {name: no-giants, when: job.cpus > 1000, refuse: Ask the admins first}
---
apiVersion: karve.io/v1
kind: Partition
metadata: {name: main}
spec:
  billing: {cpu: 0.01, gpu: 0.5}
---
apiVersion: karve.io/v1
kind: Partition
metadata: {name: short}
spec:
  maxNodes: 1
  defaultTime: 10m
  maxTime: 1h
  limits:
    perUser: {cores: 4}
---
apiVersion: karve.io/v1
kind: QOS
metadata: {name: long}
spec:
  limits:
    perUser: {runningJobs: 4}
---
apiVersion: karve.io/v1
kind: Account
metadata: {name: physics}
spec:
  shares: 3
  groups: [physics]
  qos: [normal, long]
---
apiVersion: karve.io/v1
kind: Account
metadata: {name: optics}
spec:
  parent: physics
  budget: {coreHours: 500000}
  users: [{name: grace}]
---
apiVersion: karve.io/v1
kind: CronJob
metadata: {name: nightly, namespace: default}
spec:
  schedule: 30 2 * * mon-fri
  suspend: true
  jobTemplate:
    spec: {timeLimit: 10, script: hostname}
---
apiVersion: karve.io/v1
kind: Job
metadata: {name: applied, namespace: default}
spec: {script: sleep 999, workingDir: /srv/ada, nodeList: n1, env: {GREETING: hello}}
---
apiVersion: karve.io/v1
kind: Job
metadata: {name: refused, namespace: default}
spec: {script: hostname, partition: missing}
