# Makes a Job at half past two on the night before each working day.
apiVersion: karve.io/v1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: 30 2 * * mon-fri
  timeZone: Europe/Oslo
  jobTemplate:
    spec:
      timeLimit: 10
      output: nightly.out
      openMode: append
      script: echo "job $SLURM_JOB_ID ran as $(id -un)"
