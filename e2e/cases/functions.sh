# shellcheck shell=bash
# What every case may call, on Slurm and on Karve alike.

on_slurm() { [[ -n ${SLURM_CONF:-} ]]; }

submit() { sbatch --parsable "$@"; }

# await COMMAND...: until it succeeds. The case's own time limit ends the wait.
await() { until "$@" >/dev/null 2>&1; do sleep 0.1; done; }

in_state() { [[ $(squeue -h -t all -j "$1" -o %T | sort -u) == "$2" ]]; }
await_state() { await in_state "$@"; }

# Slurm's accounting learns of an end after its queue does.
has_ended() {
    local states
    [[ -z $(squeue -h -j "$1" -o %i 2>/dev/null) ]] && states=$(sacct -nP -j "$1" -o state) &&
        [[ -n $states && ! $states =~ PENDING|RUNNING|COMPLETING|SUSPENDED ]]
}

await_end() {
    local id
    for id; do await has_ended "$id"; done
}

has_left() { [[ -z $(squeue -h -j "$1" -o %i 2>/dev/null) ]]; }

# finish SBATCH_WORD...: submits a job, whose id it leaves in $id, and waits until it has left the queue.
finish() { id=$(submit "$@") && await has_left "$id"; }

# batch SBATCH_WORD...: runs a job and prints its output.
batch() { finish "$@" && cat "slurm-$id.out"; }

# held FIELDS SBATCH_WORD...: submits a job on hold, and prints these fields of "scontrol show job".
held() {
    local field shown
    id=$(submit --hold "${@:2}") && shown=$(scontrol show job "$id") || return
    for field in $1; do grep -oP "(?<![^ ])$field=[^ ]*" <<<"$shown" || echo "no $field"; done | paste -sd ' '
}

# script LINE...: writes job.sh.
script() { printf '%s\n' '#!/bin/bash' "$@" >job.sh; }
