#!/bin/bash
# A script for Grid Engine, whose three tasks each add up a part of 1 to 100:
# mkdir logs; qsub grid-engine.sh
#$ -N sum
#$ -cwd
#$ -j y
#$ -o logs/
#$ -pe smp 2
#$ -l h_rt=0:05:00,h_vmem=100M
#$ -t 1-100:40

last=$((SGE_TASK_ID + SGE_TASK_STEPSIZE - 1))
((last <= SGE_TASK_LAST)) || last=$SGE_TASK_LAST
echo "$SGE_TASK_ID to $last on $NSLOTS slots: $(($(seq -s + "$SGE_TASK_ID" "$last")))"
