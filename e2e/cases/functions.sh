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

# Keeps the lines of env that describe a job, less those that differ from run to run.
of_the_job() {
    grep -E '^(SLURM|CUDA_VISIBLE|ENVIRONMENT=|TMPDIR=)' | sed -E 's/^(SLURM_TASK_PID|TMPDIR)=.*/\1/' | sort |
        # Those that differ on purpose have cases of their own. Slurm itself has since dropped the last two.
        grep -vE -e '^SLURM_(CONF|WORKING_CLUSTER|SRUN_COMM_.*|STEP_LAUNCHER_PORT|LAUNCH_NODE_IPADDR|PRIO_PROCESS|UMASK)=' \
            -e '^SLURM_(JOB_(START_TIME|END_TIME|ACCOUNT|QOS)|NODE_ALIASES|.*_PACK_GROUP_0)='
}

# step SALLOC_WORDS SRUN_WORD...: prints each task's rank and node, in an allocation of that size.
step() {
    # shellcheck disable=SC2086,SC2016
    salloc -Q $1 srun "${@:2}" sh -c 'echo $SLURM_PROCID:$SLURMD_NODENAME' | sort -n | paste -sd ' '
    return "${PIPESTATUS[0]}"
}

# keys KEY...: prints these Key=value pairs of its input, on one line.
keys() {
    local key shown
    shown=$(cat)
    for key; do grep -oP "(?<![^ ])$key=[^ ]*" <<<"$shown" || echo "no $key"; done | paste -sd ' '
}

# updated KEYS KEY=VALUE...: changes a held job, whose id it leaves in $id, and prints these of its keys.
updated() {
    local shown
    read -ra shown <<<"$1"
    id=$(submit --hold --time=10 --requeue --wrap true) && scontrol update "JobId=$id" "${@:2}" &&
        scontrol show job "$id" | keys "${shown[@]}"
}

# hold_named NAME...: submits a job on hold for each name.
hold_named() {
    local name
    for name; do submit --hold -J "$name" --wrap true >/dev/null; done
}

# A job of "scontrol show job" without what varies by run or by Slurm's release, and without Karve's own two keys.
job_lines() {
    sed -E '/^ *(Power|Resource|Message|AllocTRES|ReqTRES|TRES)=|^ *$/d; s/ (LastSchedEval|AllocNode:Sid)=.*//; s/ +$//' |
        sed -E 's/(RunTime)=\S+/\1/; s/Priority=[1-9][0-9]*/Priority/; s/ Account=.*//; s,gres:,gres/,'
}

# Blanks the run times under a minute.
any_time() { sed -E 's/ 0:[0-9]{2} / 0:SS /'; }

# forget_account ACCOUNT: deletes an account that root was added to.
forget_account() { await sacctmgr -i delete account "$1"; }
