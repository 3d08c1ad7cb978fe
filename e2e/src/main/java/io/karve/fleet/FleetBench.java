package io.karve.fleet;

import io.karve.core.job.Phase;
import io.karve.lab.Lab;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code ./dev bench fleet [NODES JOBS [DIR]]}. A lab in a folder that was named keeps its data, and is not filled twice. */
public final class FleetBench {
    private static final int LAUNCHES = 5;
    private static final Duration IDLE = Duration.ofSeconds(15);
    private static final Pattern WRITES = Pattern.compile(
            "(?m)^apiserver_request_total\\{.*,resource=\"([^\"]*)\".*verb=\"(POST|PUT|PATCH|APPLY|DELETE\\w*)\".*} (\\S+)$");

    private final Lab lab;
    private final Fleet fleet;
    private final Workload workload;

    private FleetBench(Lab lab, Fleet fleet) {
        this.lab = lab;
        this.fleet = fleet;
        workload = new Workload(fleet);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        if (!String.join(" ", args).matches("([1-9]\\d{0,4} \\d{1,6}( \\S+)?)?")) {
            System.err.println("dev: bench fleet takes [NODES JOBS [DIR]]");
            System.exit(2);
        }
        Path dir = args.length == 3 ? Path.of(args[2]) : Files.createTempDirectory(Path.of("/tmp"), "karve-fleet-");
        Lab lab = Lab.up(dir, Map.of("nodes", "1", "cores", "1"));
        lab.downAtExit(args.length < 3);
        try (var fleet = Fleet.join(lab, args.length == 0 ? 1000 : Integer.parseInt(args[0]))) {
            new FleetBench(lab, fleet).run(args.length == 0 ? 20_000 : Integer.parseInt(args[1]));
        }
    }

    private void run(int jobs) throws IOException, InterruptedException {
        System.err.println("dev: filling the queue");
        long began = System.nanoTime();
        workload.fill(jobs);
        row("Filling the queue", seconds(since(began)));
        row(
                "Simulated nodes; running jobs; waiting jobs",
                fleet.size() + "; " + workload.count(Phase.RUNNING) + "; " + workload.count(Phase.PENDING));
        row("etcd's file", megabytes(lab.access().metrics(), "(?m)^apiserver_storage_size_bytes\\S* (\\S+)$", 1));
        launches();
        memory();
        began = System.nanoTime();
        lab.restartOperator();
        row("SIGKILL of the operator until it is ready", seconds(since(began)));
        fleet.awaitService();
        var _ = workload.launch(1);
        row("  and all agents are back, and a new job has run", seconds(since(began)));
        launches();
        memory();
        idle();
    }

    private void launches() {
        List<Duration> times = Stream.generate(() -> workload.launch(fleet.size()))
                .limit(LAUNCHES)
                .toList();
        List<Duration> sorted = times.stream().sorted().toList();
        row(
                "Launch on every node: median; longest; first",
                seconds(sorted.get(LAUNCHES / 2)) + "; " + seconds(sorted.getLast()) + "; "
                        + seconds(times.getFirst()));
    }

    private void memory() throws IOException, InterruptedException {
        String pid = Long.toString(lab.pidOf("operator"));
        String jcmd =
                Path.of(System.getProperty("java.home", ""), "bin", "jcmd").toString();
        String live = megabytes(Ran.of(jcmd, pid, "GC.class_histogram").orFail(), "(?m)^Total +\\d+ +(\\d+)$", 1);
        String peak = megabytes(Files.readString(Path.of("/proc", pid, "status")), "VmHWM:\\s+(\\d+)", 1024);
        row("The operator's live heap; most resident", live + "; " + peak);
    }

    private void idle() throws IOException, InterruptedException {
        Map<String, Long> before = writes();
        Thread.sleep(IDLE);
        Map<String, Long> since = writes();
        since.replaceAll((kind, count) -> count - before.getOrDefault(kind, 0L));
        since.values().removeIf(count -> count == 0);
        row("Writes at the API server in " + IDLE.toSeconds() + " s of idleness", since.toString());
    }

    private Map<String, Long> writes() throws IOException, InterruptedException {
        var counts = new TreeMap<String, Long>();
        WRITES.matcher(lab.access().metrics())
                .results()
                .forEach(found -> counts.merge(
                        found.group(2) + " " + found.group(1), (long) Double.parseDouble(found.group(3)), Long::sum));
        return counts;
    }

    private static String megabytes(String text, String pattern, int unit) {
        String number = Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        return Math.round(Double.parseDouble(number) * unit / 1e6) + " MB";
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    private static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.2f s", time.toMillis() / 1000.0);
    }

    private static void row(String what, String figure) {
        System.out.printf("%-52s %s%n", what, figure);
    }
}
