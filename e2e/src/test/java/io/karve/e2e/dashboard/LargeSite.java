package io.karve.e2e.dashboard;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.e2e.Shell;
import io.karve.fleet.Fleet;
import io.karve.fleet.Workload;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Makes a lab with a fleet look like a centre: switches, a long queue, a month of history, and a few faults. */
record LargeSite(Shell admin, Fleet fleet) {
    private static final int NODES_PER_LEAF = 32;
    private static final int LEAVES_PER_SPINE = 8;
    private static final Duration HISTORY = Duration.ofDays(30);
    private static final List<String> APPLICATIONS =
            List.of("md", "ocean", "relax", "align", "train", "mesh", "qcd", "post");
    private static final List<String> ACCOUNTS = List.of("physics", "chemistry", "biology", "climate");

    /** As many jobs have ended as wait. */
    void fill(int jobs) throws IOException, InterruptedException {
        wire();
        Owner importer = new Owner(admin.user(), Long.parseLong(admin.out("id -u")), 0, "admins");
        Instant now = Instant.now();
        IntStream.rangeClosed(1, jobs)
                .mapToObj(number -> ended(number, now))
                .gather(Gatherers.windowFixed(GatewayCall.ImportHistory.MOST_RECORDS))
                .forEach(some -> fleet.call(importer, new GatewayCall.ImportHistory(some)));
        new Workload(fleet).fill(jobs);
        admin.out("""
                scontrol update nodename=f[3-4] state=drain reason='Fan 2 has failed'
                scontrol update nodename=f7 state=down reason='No power'
                scontrol create reservation reservationname=firmware start=now+9days duration=12:00:00 flags=maint nodes=f[9-16]""");
    }

    private void wire() {
        for (int leaf = 0; leaf * NODES_PER_LEAF < fleet.size(); leaf++) {
            String nodes = IntStream.rangeClosed(
                            leaf * NODES_PER_LEAF + 1, Math.min(fleet.size(), (leaf + 1) * NODES_PER_LEAF))
                    .mapToObj(node -> "f" + node)
                    .collect(Collectors.joining(" "));
            admin.out("kubectl label nodes %s spine=spine%d leaf=leaf%d"
                    .formatted(nodes, leaf / LEAVES_PER_SPINE + 1, leaf + 1));
        }
        admin.out(
                "kubectl patch cluster karve --type merge -p '{\"spec\":{\"topology\":{\"labels\":[\"spine\",\"leaf\"]}}}'");
    }

    private static JobRecord ended(int number, Instant now) {
        var random = new SplittableRandom(number);
        int kind = random.nextInt(1 + random.nextInt(APPLICATIONS.size()) + 1) % APPLICATIONS.size();
        int user = random.nextInt(1 + random.nextInt(100));
        int cpus = 64 >> (kind % 3);
        long seconds = random.nextLong(1800, 3600L * (kind + 2));
        Instant end = now.minusSeconds(random.nextLong(HISTORY.toSeconds()));
        boolean failed = random.nextInt(20) == 0;
        return new JobRecord(
                new JobView(
                        new JobId(JobId.FIRST_IMPORTED + number),
                        "",
                        APPLICATIONS.get(kind) + "-" + number,
                        new Owner("user" + user, 5000 + user, 100, "users"),
                        "main",
                        failed ? Phase.FAILED : Phase.COMPLETED,
                        "None",
                        "",
                        0,
                        Map.of("account", ACCOUNTS.get(user % ACCOUNTS.size())),
                        new JobView.Size(1, 1, cpus, new Memory(4000L * cpus), 0),
                        new TimeLimit(86_400),
                        new JobView.Times(end.minusSeconds(seconds), end.minusSeconds(seconds), end),
                        List.of("f1"),
                        null,
                        new Exit(failed ? 1 : 0, 0),
                        null,
                        0,
                        new JobFiles("", "", "", "", false),
                        "login1"),
                Usage.on(
                        "f1",
                        Map.of(
                                Meter.USER_CPU,
                                seconds * cpus * (97 - 11L * kind) * 10_000,
                                Meter.SYSTEM_CPU,
                                0L,
                                Meter.PEAK_MEMORY,
                                (cpus * 300L * (kind + 1)) << 20,
                                Meter.DISK_READ,
                                seconds << (16 + kind))),
                List.of());
    }
}
