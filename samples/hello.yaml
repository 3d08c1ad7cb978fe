apiVersion: karve.io/v1
kind: Job
metadata:
  name: hello
spec:
  timeLimit: 1m
  script: echo "Hello from job $SLURM_JOB_ID on $SLURMD_NODENAME"
