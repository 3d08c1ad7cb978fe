#!/bin/bash
# A script for LSF, which counts its slots on each node: bsub <lsf.sh
#BSUB -J slots
#BSUB -o slots.o%J
#BSUB -n 4
#BSUB -R "span[ptile=2] rusage[mem=500MB]"
#BSUB -W 0:05

sort "$LSB_DJOB_HOSTFILE" | uniq -c | while read -r count node; do
  echo "$count slots on $node"
done
