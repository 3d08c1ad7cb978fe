apiVersion: v2
name: karve
description: An HPC batch scheduler that runs Slurm-style jobs on the hosts of a Kubernetes cluster
type: application
version: 0.1.0
appVersion: 0.1.0
# An agent's token must name its node, which the API server does from 1.30 on.
kubeVersion: ">=1.30.0-0"
keywords: [hpc, batch, mpi, gpu, slurm]
