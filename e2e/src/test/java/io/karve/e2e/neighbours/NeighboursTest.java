package io.karve.e2e.neighbours;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Lab;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One user has a bad day on the only node, and another is served as before. */
@Tag("accept")
class NeighboursTest {
    /** The shell's own, under cgroup v1 or v2. */
    private static final String PIDS_OF_JOB =
            "/sys/fs/cgroup$(sed -n 's,^[0-9]*:pids:,/pids,p; s,^0::,,p' /proc/self/cgroup | head -1)/..";

    private static final int SMALL_PIDS_LIMIT = 2048;
    private static final long MEGABYTES_OF_GROWTH = 250;

    private static TestLab lab;
    private Shell admin;
    private Shell noisy;
    private Shell other;
    private Service quiet;

    /** The node claims many cores, so that it holds dozens of jobs, and one core's part of it is small. */
    @BeforeAll
    static void up() {
        assumeTrue(TestLab.AS_ROOT, "needs root, for cgroups, mounts and two users");
        lab = TestLab.empty();
        lab.dev("up --nodes 1 --cores 64").orFail();
        lab.shell().out("""
                kubectl patch cluster karve --type merge \
                  -p '{"spec": {"timeouts": {"killGraceSeconds": 1}, "health": {"unkillableSeconds": 1}}}'""");
        var _ = Service.of(lab.shell(TestLab.OTHER_USER));
    }

    @AfterAll
    static void down() {
        if (lab != null) {
            lab.close();
        }
    }

    @BeforeEach
    void measureWithNoNuisance() {
        admin = lab.shell();
        noisy = lab.shell(TestLab.USER);
        other = lab.shell(TestLab.OTHER_USER);
        quiet = Service.of(other);
    }

    @AfterEach
    void nothingIsLeftOfTheJobs() {
        admin.run("scancel -u " + TestLab.USER);
        admin.awaitOutput("squeue -h 2>&1", "");
        admin.awaitOutput(
                "grep -o '\"/[^\"]*' " + lab.labDir()
                        + "/nodes/n1/state/cgroups.json | cut -c2- | xargs -I{} find {} -name 'job-*'",
                "");
        assertThat(admin.out("sinfo -h -o %t")).isEqualTo("idle");
    }

    @Test
    void hungHomeStallsOnlyWhatTouchesItAndAllGoesOnAfterTheThaw() {
        noisy.write("writer.sh", """
                #!/bin/sh
                touch $SLURM_SUBMIT_DIR/began.$SLURM_JOB_ID
                flock $SLURM_SUBMIT_DIR/gate true
                echo thawed
                """);
        // The keeper reads each process's counts, which the kernel holds back while it closes files for an exec.
        noisy.write("switcher.sh", """
                #!/usr/bin/perl
                open my $log, '>>', "$ENV{HOME}/log" or die;
                system "touch began.$ENV{SLURM_JOB_ID}; flock gate true";
                exec 'true';
                """);
        try (var home = FreezableHome.of(admin, TestLab.USER)) {
            noisy.out("exec 9>gate; flock 9; sleep 600 & echo $! >gatekeeper");
            submit(12, "-J cancelled -D ~ writer.sh");
            submit(6, "-J writer -D ~ writer.sh");
            submit(6, "-J switcher switcher.sh");
            noisy.awaitOutput("ls began.* | wc -l", "24");
            noisy.out("""
                    here=$PWD; cp writer.sh ~; cd
                    for i in 1 2 3 4 5 6; do
                      (flock $here/gate true; cd $here; sbatch -J typed ~/writer.sh) >$here/typed.$i &
                      (flock $here/gate true; squeue && echo listed >$here/listed.$i) >/dev/null &
                    done""");

            home.freeze();
            noisy.out("kill $(<gatekeeper)");
            submit(6, "-J late -D ~ writer.sh");
            submit(6, "-J given-up -D ~ writer.sh");
            noisy.out("scancel -n cancelled");
            noisy.awaitOutput("squeue -h -n cancelled,late,given-up -o %r | uniq -c | xargs", "24 Stalled");

            assertThat(explainOne("cancelled")).contains("wait for a file system that does not answer");
            assertThat(explainOne("late")).contains("yet to begin on n1");
            noisy.out("scancel -n given-up");
            noisy.awaitOutput("squeue -h -n given-up", "");
            Service.of(other).assertLike(quiet, "a hung home");
            assertThat(noisy.outputOf("--wrap 'srun echo elsewhere'")).isEqualTo("elsewhere");
            assertThat(admin.out("sinfo -h -R")).isEmpty();
            assertThat(noisy.out("cat typed.*; squeue -h -n cancelled -o %t | uniq"))
                    .isEqualTo("CG");

            home.thaw();
            noisy.awaitOutput("cat typed.* listed.* | wc -l; squeue -h", "12");
            assertThat(noisy.out("cat ~/slurm-*.out slurm-*.out").lines())
                    .filteredOn("thawed"::equals)
                    .hasSizeGreaterThanOrEqualTo(18);
            assertThat(noisy.out("sacct -XnP -o jobname,state --name=cancelled,given-up,late,switcher,typed,writer")
                            .lines()
                            .map(row -> row.replaceAll(" by .*", ""))
                            .collect(Collectors.groupingBy(Function.identity(), Collectors.counting())))
                    .isEqualTo(Map.of(
                            "cancelled|CANCELLED", 12L,
                            "given-up|CANCELLED", 6L,
                            "late|COMPLETED", 6L,
                            "switcher|COMPLETED", 6L,
                            "typed|COMPLETED", 6L,
                            "writer|COMPLETED", 6L));
        }
    }

    private void submit(int count, String words) {
        noisy.out("for _ in $(seq %d); do sbatch %s; done".formatted(count, words));
    }

    private String explainOne(String name) {
        return noisy.out("karve explain $(squeue -h -o %i -n " + name + " | sed -n 1p)");
    }

    @Test
    void forkBombIsHeldToItsCoresPartOfTheProcessIdsAndClearedAway() {
        noisy.write("bomb.sh", """
                #!/bin/sh
                ln -s "$(realpath %s)" pids
                until [ -e fuse ]; do sleep 0.1; done
                exec perl -e '$SIG{TERM} = "IGNORE"; $end = time + 60; fork while time < $end'
                """.formatted(PIDS_OF_JOB));
        String bomb = noisy.submit("bomb.sh");
        noisy.awaitFile("pids");
        String limit = noisy.out("cat pids/pids.max");
        assertThat(limit).matches("\\d+");
        assumeTrue(Long.parseLong(limit) <= SMALL_PIDS_LIMIT, "no bomb is lit under a limit of " + limit);

        noisy.write("fuse", "");
        noisy.awaitOutput("cat pids/pids.current", limit);
        Service during = Service.of(other);
        assertThat(noisy.out("cat pids/pids.current; scancel " + bomb)).isEqualTo(limit);

        assertThat(noisy.awaitEnd(bomb)).startsWith("CANCELLED");
        during.assertLike(quiet, "a fork bomb of " + limit);
    }

    @Test
    void floodOfOutputWaitsForItsReaderAndFillsNoDaemon() throws IOException {
        Map<String, Long> before = megabytes();
        noisy.out("mkdir small");
        admin.out("mount -t tmpfs -o size=16m,mode=1777 small " + noisy.dir() + "/small");
        try {
            noisy.submit("-o small/out --wrap 'until yes; do touch full; sleep 0.1; true >small/out; done'");
            noisy.write("flood.sh", """
                    #!/bin/bash
                    for i in $(seq 40); do srun --overlap sh -c "echo \\$\\$ >stopped.$i; exec yes" | sleep 600 & done
                    srun --overlap yes | while read -rN 4096; do sleep 0.1; done
                    """);
            noisy.submit("-c4 flood.sh");
            noisy.awaitFile("full");
            noisy.awaitOutput("cat stopped.* | wc -l", "40");
            // A task that sleeps in its write has filled all that lies between it and its reader.
            String written = "for pid in $(cat stopped.*); do awk '/wchar/ {print $2}' /proc/$pid/io; done";
            noisy.awaitOutput("[ \"$(%1$s)\" = \"$(sleep 1; %1$s)\" ] && echo still".formatted(written), "still");

            assertThat(noisy.out(written).lines().map(Long::parseLong)).allMatch(bytes -> bytes < 64 << 20);
            Service.of(other).assertLike(quiet, "a flood of output");
            Map<String, Long> during = megabytes();
            System.out.println("a flood of output: MB " + during + ", and " + before + " without");
            during.forEach(
                    (name, size) -> assertThat(size).as(name).isLessThan(before.get(name) + MEGABYTES_OF_GROWTH));
        } finally {
            admin.out("umount --lazy " + noisy.dir() + "/small");
        }
    }

    private Map<String, Long> megabytes() throws IOException {
        var sizes = new TreeMap<String, Long>();
        for (String name : List.of("agent-n1", "keeper-n1", "warm-n1")) {
            long pid = Lab.open(lab.labDir()).pidOf(name);
            sizes.put(name, Long.parseLong(admin.out("awk '/VmRSS/ {print $2}' /proc/" + pid + "/status")) >> 10);
        }
        return sizes;
    }

    @Test
    void loopsOfSqueueWaitForEachOtherAndNotForAnotherUser() {
        String listing = "squeue --array --long";
        noisy.submit("--hold --array=1-1000 --wrap true");
        double alone = Service.median(other, listing, 9);
        noisy.write("loops.sh", """
                for i in $(seq 48); do
                  while [ -e going ] && ((SECONDS < 120)); do %s >/dev/null; touch looped.$i; done &
                done""".formatted(listing));
        // In a session of their own, as at a login, so that the kernel shares the CPU between the two users' shells.
        noisy.out("touch going; setsid -f bash loops.sh");
        try {
            noisy.awaitOutput("ls looped.* | wc -l", "48");
            double ofOther = Service.median(other, listing, 9);
            double ofLooper = Service.median(noisy, listing, 5);
            System.out.printf(
                    "48 loops of squeue: 1,000 rows take %.0f ms, and %.0f ms without; for the loops' user %.0f ms%n",
                    ofOther, alone, ofLooper);

            Service.of(other).assertLike(quiet, "48 loops of squeue");
            assertThat(ofOther).isLessThan(ofLooper / 4);
        } finally {
            noisy.out("rm going");
        }
    }
}
