#!/bin/bash
# Run this with bash on four idle nodes. "wide" has to wait for "first", and its start is reserved.
# "long" would delay that start, so it waits too. "short" ends in time, so it runs at once.
set -e
sbatch --job-name=first --nodes=3 --exclusive --time=5 --wrap 'sleep 8'
sbatch --job-name=wide --nodes=4 --exclusive --time=1 --wrap 'sleep 1'
sbatch --job-name=long --time=60 --wrap 'sleep 1'
sbatch --job-name=short --time=1 --wrap 'sleep 5'
