#!/bin/bash
# A script for PBS, which counts its slots on each node: qsub pbs.sh
#PBS -N slots
#PBS -j oe
#PBS -l select=2:ncpus=2:mpiprocs=2:mem=500mb
#PBS -l walltime=0:05:00

sort "$PBS_NODEFILE" | uniq -c | while read -r count node; do
  echo "$count slots on $node"
done
