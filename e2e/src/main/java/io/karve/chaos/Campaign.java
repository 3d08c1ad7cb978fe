package io.karve.chaos;

import io.karve.chaos.check.Checker;
import io.karve.chaos.check.Evidence;
import io.karve.chaos.check.Violation;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Predicate;

/** {@code ./dev accept chaos}, inside the namespaces that e2e/scripts/accept-chaos makes. */
public final class Campaign {
    private static final Duration ROUND = Duration.ofSeconds(2);
    private static final Duration REPORT = Duration.ofSeconds(30);
    private static final Duration STALL = Duration.ofMinutes(4);
    private static final int MOST_SHOWN = 20;

    private final Site site;
    private final Admin admin;
    private final Random random;
    private final Backlog backlog;
    private final Instant began = Instant.now();

    private Campaign(Site site, int jobs, long seed) {
        this.site = site;
        admin = new Admin(site);
        random = new Random(seed);
        backlog = new Backlog(Order.mix(jobs, random));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        var options = new HashMap<>(Map.of("--jobs", 10_000, "--seed", new Random().nextInt(1_000_000)));
        for (int i = 1; i < args.length; i += 2) {
            if (!options.containsKey(args[i]) || i + 1 == args.length || !args[i + 1].matches("[1-9]\\d{0,8}")) {
                System.err.println("dev: chaos takes --jobs N and --seed S, each with a number from 1");
                System.exit(2);
            }
            options.put(args[i], Integer.parseInt(args[i + 1]));
        }
        int jobs = options.getOrDefault("--jobs", 0);
        int seed = options.getOrDefault("--seed", 0);
        System.out.println("./dev accept chaos --jobs " + jobs + " --seed " + seed);
        Path dir = Path.of(args[0]);
        Path kept = Layout.checkout().resolve("e2e/target/chaos/" + seed);
        var rescue = new Thread(() -> keep(dir, kept));
        Runtime.getRuntime().addShutdownHook(rescue);
        var campaign = new Campaign(new Site(dir), jobs, seed);
        campaign.run();
        Runtime.getRuntime().removeShutdownHook(rescue);
        keep(dir, kept);
        System.exit(campaign.judge(new Checker(kept), kept) ? 0 : 1);
    }

    private void run() throws IOException, InterruptedException {
        var supervisor = new Supervisor(site);
        var over = new Latch();
        var kubelet = new Crew();
        kubelet.start(() -> supervisor.run(over));

        var calm = new Latch();
        var saboteurs = new Crew();
        for (Fault.Lane lane : Fault.Lane.values()) {
            saboteurs.start(new Saboteur(site, supervisor, lane, new Random(random.nextLong()), calm)::run);
        }
        var users = new Crew();
        for (String node : site.nodes()) {
            var submitter = new Submitter(site, node, new Random(random.nextLong()), users);
            users.start(() -> submitter.run(backlog));
        }

        boolean submitted = watchUntil(_ -> users.isDone());
        calm.open();
        saboteurs.join();
        if (!submitted || !watchUntil(OptionalInt.of(0)::equals)) {
            site.note(Evidence.LEFTOVERS, "no job started or ended for " + STALL.toSeconds() + " s");
        }
        admin.gatherEvidence();
        over.open();
        kubelet.join();
    }

    /** False if the jobs have stalled. The condition is given the length of the queue. */
    private boolean watchUntil(Predicate<OptionalInt> done) throws IOException, InterruptedException {
        Instant reported = Instant.now();
        while (true) {
            OptionalInt queue = admin.makeRound();
            queue.ifPresent(backlog::queueHas);
            Instant now = Instant.now();
            if (done.test(queue)) {
                return true;
            } else if (now.isAfter(site.lastMark().plus(STALL)) && now.isAfter(began.plus(STALL))) {
                return false;
            } else if (now.isAfter(reported.plus(REPORT))) {
                reported = now;
                System.out.println(seconds() + " s: " + backlog.progress());
            }
            Thread.sleep(ROUND);
        }
    }

    private long seconds() {
        return Duration.between(began, Instant.now()).toSeconds();
    }

    private static void keep(Path dir, Path kept) {
        try {
            Ran.of("sh", "-c", """
                    rm -rf "$1" && mkdir -p "$1"
                    find "$0/home" -maxdepth 1 -type f -exec cp {} "$1" ';'
                    cd "$0/lab" && cp -r --parents log nodes/*/state/*.log nodes/*/state/attempts "$1"
                    """, dir.toString(), kept.toString());
            System.out.println("Logs and evidence are in " + kept);
        } catch (IOException | InterruptedException e) {
            System.err.println("dev: the logs could not be kept: " + e);
        }
    }

    private boolean judge(Checker checker, Path kept) throws IOException {
        Map<String, Long> counts = checker.faultCounts();
        boolean allInjected = true;
        for (Fault fault : Fault.values()) {
            long count = counts.getOrDefault(fault.name(), 0L);
            System.out.printf("%-20s %4d%s%n", fault, count, count == 0 ? "  never injected" : "");
            allInjected &= count > 0;
        }
        System.out.println(checker.summary());
        List<Violation> violations = checker.violations();
        List<String> described = violations.stream().map(checker::describe).toList();
        described.stream().limit(MOST_SHOWN).forEach(System.out::println);
        Files.write(kept.resolve("violations"), described);
        System.out.println(violations.size() + " violations in " + seconds() + " s");
        return allInjected && violations.isEmpty();
    }
}
