#!/bin/bash
#SBATCH --job-name=hello
#SBATCH --time=1

echo "Hello from job $SLURM_JOB_ID on $SLURMD_NODENAME"
