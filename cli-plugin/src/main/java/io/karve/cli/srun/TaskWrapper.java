package io.karve.cli.srun;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.value.Environment;
import java.util.List;
import java.util.stream.Stream;

/** The words before a task's command that carry out --preserve-env, --task-prolog and --task-epilog. */
final class TaskWrapper {
    private static final List<String> PRESERVED =
            List.of("SLURM_NTASKS", "SLURM_NPROCS", "SLURM_NNODES", "SLURM_JOB_NUM_NODES", "SLURM_TASKS_PER_NODE");

    /** In bash, which passes exported functions on. It stays for the epilog, through the signals that the task gets too. */
    private static final String SCRIPT = """
            karve_prolog=$1 karve_epilog=$2
            shift 2
            if [[ $karve_prolog ]]; then
              karve_said=$(SLURM_SCRIPT_CONTEXT=prolog_task PATH=$PATH:. "$karve_prolog" </dev/null) ||
                { echo "srun: task $SLURM_PROCID: --task-prolog exited with $?" >&2; exit 1; }
              while IFS= read -r karve_line; do
                case $karve_line in
                'export '*=*) export "${karve_line#* }" ;;
                'unset '*) unset "${karve_line#* }" ;;
                'print '*) printf '%s\\n' "${karve_line#* }" ;;
                esac
              done <<<"$karve_said"
            fi
            type -P -- "$1" >/dev/null || [[ ! -f ./$1 ]] || set -- "./$1" "${@:2}"
            [[ $karve_epilog ]] || exec -- "$@"
            trap : HUP INT TERM USR1 USR2 ALRM
            (SLURM_TASK_PID=$BASHPID; exec -- "$@")
            karve_status=$?
            SLURM_SCRIPT_CONTEXT=epilog_task PATH=$PATH:. "$karve_epilog" </dev/null
            exit "$karve_status"
            """;

    private TaskWrapper() {}

    /** Empty where none of them is given. */
    static List<String> of(CommandLine line, Environment callers) {
        String prolog = LocalScripts.named(JobOption.TASK_PROLOG, line).orElse("");
        String epilog = LocalScripts.named(JobOption.TASK_EPILOG, line).orElse("");
        List<String> preserved = line.has(JobOption.PRESERVE_ENV.flag())
                ? PRESERVED.stream()
                        .flatMap(name -> callers.get(name).map(value -> name + "=" + value).stream())
                        .toList()
                : List.of();
        if (prolog.isEmpty() && epilog.isEmpty() && preserved.isEmpty()) {
            return List.of();
        }
        return Stream.of(
                        List.of("/usr/bin/env"),
                        preserved,
                        List.of("/bin/bash", "--norc", "-c", SCRIPT, "srun", prolog, epilog))
                .flatMap(List::stream)
                .toList();
    }
}
