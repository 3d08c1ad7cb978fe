#!/bin/bash
# One round of a user's work in the soak: 16 jobs and tasks that end in every way, and the commands that watch them.
set -euo pipefail
export SBATCH_OUTPUT=/dev/null
submit() { sbatch --parsable --time=5 "$@"; }

first=$(submit --wrap true)
submit --dependency="afterok:$first" --wrap 'exit 3'
submit --array=1-6%3 --wrap true
submit --nodes=2 --wrap 'srun seq 1000'
submit --gpus=1 --wrap 'kill -KILL $$'
# shellcheck disable=SC2016 # The job expands it.
submit --requeue --wrap '[ -n "$SLURM_RESTART_COUNT" ] || { scontrol requeue "$SLURM_JOB_ID"; sleep 60; }'
held=$(submit --hold --wrap true)
doomed=$(submit --wrap 'srun sleep 300')
if submit --mem=9T --wrap true 2>/dev/null; then exit 1; fi
seq 100 | srun --nodes=2 --quiet tail -1
salloc --quiet srun true

squeue --start
sinfo
sprio
sshare
scontrol show job "$held"
sacct --jobs="$first"
scancel "$held" "$doomed"
submit --dependency="afterany:$doomed" --wait --wrap true
