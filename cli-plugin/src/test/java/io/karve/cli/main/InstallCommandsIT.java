package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.main.Shell.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallCommandsIT {
    /** As krew lays a plugin out: a folder for each version, and one link that it moves on an upgrade. */
    private static final String KREW = """
            set -e
            mkdir -p krew/v1/bin krew/bin
            cp %1$s/bin/kubectl-karve krew/v1/bin
            ln -s %1$s/lib %1$s/runtime krew/v1
            ln -s $PWD/krew/v1/bin/kubectl-karve krew/bin
            """.formatted(Shell.DIST);

    private Shell shell;

    @BeforeEach
    void start(@TempDir Path folder) {
        shell = new Shell(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'my tools/bin'", "krew/bin"})
    void linksOutliveASecondRunAndAKrewUpgrade(String folder) throws Exception {
        Result result = shell.run(KREW + """
                krew/bin/kubectl-karve install-commands %1$s >/dev/null
                %1$s/karve install-commands %1$s >/dev/null
                mv krew/v1 krew/v2
                ln -sf $PWD/krew/v2/bin/kubectl-karve krew/bin
                %1$s/scontrol show hostnames 'n[1-2]'
                """.formatted(folder));

        assertThat(result).isEqualTo(new Result(0, "n1\nn2\n", ""));
    }

    @Test
    void whatIsNotKarvesIsLeftAndNamed() throws Exception {
        Result result = shell.run("""
                mkdir -p bin share/bash-completion/completions
                echo slurm > bin/sbatch
                ln -s /missing/srun bin/srun
                echo theirs > share/bash-completion/completions/squeue
                ln -s /removed/bin/kubectl-karve bin/sinfo
                karve install-commands bin >/dev/null
                echo $?
                cat bin/sbatch share/bash-completion/completions/squeue
                readlink bin/srun
                bin/sinfo --version
                grep -h '#compdef' share/zsh/site-functions/_karve | cut -d' ' -f1-6
                """);

        assertThat(result.out()).isEqualTo("""
                1
                slurm
                theirs
                /missing/srun
                slurm 23.11.0
                #compdef karve salloc sattach squeue sinfo
                """);
        assertThat(result.err())
                .hasLineCount(3)
                .contains("bin/sbatch is not", "bin/srun is not", "completions/squeue is not");
    }

    @Test
    void aSlurmCommandThatKarveLacksIsRefusedByName() throws Exception {
        Result result = shell.run("karve install-commands bin >/dev/null; bin/strigger --get");

        assertThat(result.err()).startsWith("strigger: Karve does not have this Slurm command; use --mail-type");
    }

    @Test
    void bashCompletesCommandsAndTheOptionsThatAreNotRefused() throws Exception {
        Result result = shell.run("""
                karve install-commands bin >/dev/null
                try() {
                  . share/bash-completion/completions/$1
                  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                  _karve "$1" "${@: -1}"
                  echo "[${COMPREPLY[*]}]"
                }
                try sbatch --mem
                try sbatch job
                try karve sc
                try karve --context lab logs --f
                """);

        assertThat(result.out())
                .isEqualTo(
                        "[--mem= --mem-per-cpu= --mem-per-gpu= --mem-bind=]\n[]\n[scancel scontrol scrontab]\n[--follow]\n");
    }
}
