#!/bin/bash
# Adds up the numbers from 1 to N, through any number of preemptions, drains and time limits: sbatch checkpoint.sh [N]
#SBATCH --job-name=count
#SBATCH --time=10
#SBATCH --checkpoint-signal=USR1
#SBATCH --checkpoint=1
#SBATCH --checkpoint-timeout=30s

last=${1:-100}
state=$KARVE_CHECKPOINT_DIR/state

# The trap only takes note. The state is saved between two units of work, when it is whole.
asked=
trap 'asked=yes' USR1

next=1 total=0
if [[ -e $state ]]; then
  read -r next total <"$state"
fi
echo "restart ${SLURM_RESTART_COUNT:-0} on $SLURMD_NODENAME begins at $next"

while ((next <= last)); do
  total=$((total + next)) next=$((next + 1))
  sleep 0.1
  if [[ $asked ]]; then
    asked=
    # The rename leaves either the old state or the new one, whenever the job is stopped.
    echo "$next $total" >"$state.new" && mv "$state.new" "$state" && touch "$KARVE_CHECKPOINT_DONE"
  fi
done

echo "total $total"
