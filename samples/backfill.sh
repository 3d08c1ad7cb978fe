#!/bin/bash
# Run this with bash on four idle nodes. "wide" has to wait for "first", and its start is reserved.
# "long" would delay that start, so it waits too. "short" ends in time, so it runs at once.
# The nice values keep the jobs in this order. Without them, those predicted to be shortest would go first.
set -e
sbatch --job-name=first --nodes=3 --exclusive --time=5 --wrap 'sleep 8'
sbatch --job-name=wide --nice=25000 --nodes=4 --exclusive --time=1 --wrap 'sleep 1'
sbatch --job-name=long --nice=50000 --time=60 --wrap 'sleep 1'
sbatch --job-name=short --nice=75000 --time=1 --wrap 'sleep 5'
