apiVersion: karve.io/v1
kind: Job
metadata:
  name: gpu
spec:
  gpusPerNode: 1
  timeLimit: 1m
  script: |
    #!/bin/bash
    echo "CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES"
    # A lab keeps its stand-in GPUs in a folder of its own.
    for device in "${KARVE_LAB_GPUS:-/dev}"/nvidia[0-9]*; do
      if (: <"$device") 2>/dev/null; then access=open; else access=closed; fi
      echo "${device##*/} is $access to this job"
    done
