package io.karve.core.waste;

import io.karve.core.allocation.Count;
import io.karve.core.explain.Sentences;
import io.karve.core.job.Flag;
import io.karve.core.job.Flag.WasteKind;
import io.karve.core.job.JobReport;
import io.karve.core.job.Meter;
import io.karve.core.job.Pauses;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.profiles.PastJob;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Memory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The one rule, for a running job by its samples and for an ended one by its totals. */
public final class Waste {
    /** A request is far above use if less than this part of it is used. One busy thread on six CPUs is. */
    private static final double LITTLE = 0.2;
    /** One busy GPU of four is. */
    private static final double LITTLE_OF_GPUS = 0.3;

    private static final int FEWEST_CPUS = 4;
    private static final long LEAST_SPARE_BYTES = 1L << 30;
    private static final Duration LEAST_SPARE_TIME = Duration.ofHours(1);

    private final Size size;
    private final Set<String> asked;
    private final Watch watch;
    private final Pauses pauses;
    private final Duration ran;
    private final IdleTerms terms;
    private final boolean over;

    private Waste(
            Size size, Set<String> asked, Watch watch, Instant began, Pauses pauses, IdleTerms terms, boolean over) {
        this.size = size;
        this.asked = asked;
        this.watch = watch;
        this.pauses = pauses;
        this.terms = terms;
        this.over = over;
        ran = Duration.between(began, watch.until()).minus(pauses.past());
    }

    /** The watch must be of the job's present attempt. One that is suspended or ending has no flags. */
    public static List<Flag> ofRunning(JobReport job, Watch watch, IdleTerms terms) {
        Start start = job.status().start();
        return start == null || job.status().phase() != Phase.RUNNING
                ? List.of()
                : new Waste(
                                job.size(),
                                job.job().request().toMap().keySet(),
                                watch,
                                start.at(),
                                start.pauses(),
                                terms,
                                false)
                        .flags()
                        .toList();
    }

    /** {@code asked} has the names of the fields that its request set. */
    public static List<Flag> ofEnded(PastJob job, Set<String> asked, IdleTerms terms) {
        var whole = new Reading(
                Instant.EPOCH,
                Instant.ofEpochSecond(job.seconds()),
                job.busyCpus().orElse(null),
                job.busyGpus().orElse(null),
                job.traffic(Meter.DISK_READ, Meter.DISK_WRITTEN).orElse(null),
                job.peakMemory().map(Long::doubleValue).orElse(null));
        var waste = new Waste(
                job.size(),
                asked,
                Watch.NONE.after(whole, job.size().gpus() > 0),
                whole.from(),
                Pauses.NONE,
                terms,
                true);
        return Stream.concat(waste.flags(), waste.spareTime(job).stream()).toList();
    }

    /** Why the attempt is to be ended now, if it is. */
    public static Optional<Why> end(Start start, Watch watch, IdleTerms terms) {
        Duration idle = watch.idleFor(start.pauses());
        return Optional.of(idle)
                .filter(terms::ends)
                .map(
                        _ -> new Why(
                                Reason.IDLE_LIMIT,
                                "It did nothing for " + words(idle) + ", and partition " + start.partition()
                                        + " ends a job that is idle for " + Sentences.limit(terms.endAfter())
                                        + ". Check its output for what it waited for; to wait for a time or another job, use --begin or --dependency."));
    }

    private Stream<Flag> flags() {
        Duration idle = watch.idleFor(pauses);
        if (terms.flags(idle)) {
            return Stream.of(idle(idle));
        }
        return terms.flags(ran)
                ? Stream.of(idleGpus().or(this::spareGpus), spareCpus(), spareMemory())
                        .flatMap(Optional::stream)
                : Stream.empty();
    }

    private Flag idle(Duration time) {
        String what = words(time) + " with its " + Count.of(size.cpus(), "CPU")
                + (size.gpus() == 0 ? "." : " and " + Count.of(size.gpus(), "GPU") + ".");
        if (over) {
            return new Flag(
                    WasteKind.IDLE, "It did next to nothing for " + what + " Check its output for what it waited for.");
        }
        String fate = terms.endAfter().isUnlimited()
                ? ""
                : " Its partition ends a job that is idle for " + Sentences.limit(terms.endAfter()) + ".";
        return new Flag(
                WasteKind.IDLE,
                "It has done nothing for " + what + " If it is stuck or no longer needed, cancel it." + fate);
    }

    private Optional<Flag> idleGpus() {
        return Optional.of(watch.gpusIdleFor(pauses))
                .filter(terms::flags)
                .map(time -> new Flag(
                        WasteKind.IDLE_GPUS,
                        (over ? "It did not use its " : "It has not used its ") + Count.of(size.gpus(), "GPU") + " for "
                                + words(time) + ". Check that the program is set to use a GPU, or ask for none."));
    }

    private Optional<Flag> spareGpus() {
        return measured(watch.gpus())
                .map(Watch.Tally::mean)
                .filter(busy -> size.gpus() > 1 && busy < LITTLE_OF_GPUS * size.gpus())
                .map(busy -> new Flag(WasteKind.SPARE_GPUS, keptBusy(busy, size.gpus(), "GPU")));
    }

    private Optional<Flag> spareCpus() {
        return measured(watch.cpus())
                .map(Watch.Tally::mean)
                .filter(busy -> size.cpus() >= FEWEST_CPUS && busy < LITTLE * size.cpus())
                .map(busy -> new Flag(WasteKind.SPARE_CPUS, keptBusy(busy, size.cpus(), "CPU")));
    }

    private String keptBusy(double busy, int held, String noun) {
        return String.format(
                Locale.ROOT,
                "%s %.1f of its %s busy on average. Ask for fewer, or have the program use them all.",
                over ? "It kept" : "So far it has kept",
                busy,
                Count.of(held, noun));
    }

    /** The default share of memory comes with the CPUs, and is nobody's request. */
    private Optional<Flag> spareMemory() {
        long held = size.memory().bytes() / size.nodes();
        return measured(watch.memory())
                .map(Watch.Tally::most)
                .filter(peak -> peak < LITTLE * held && held - peak >= LEAST_SPARE_BYTES)
                .filter(_ -> asks(Field.MEMORY) || asks(Field.MEMORY_PER_CPU) || asks(Field.MEMORY_PER_GPU))
                .map(peak -> new Flag(
                        WasteKind.SPARE_MEMORY,
                        (over ? "It used at most " : "So far it has been seen to use at most ")
                                + new Memory((peak.longValue() >> 20) + 1) + " of its " + new Memory(held >> 20)
                                + " of memory" + (size.nodes() > 1 ? " on a node" : "")
                                + ". A job that asks for less starts sooner."));
    }

    private Optional<Flag> spareTime(PastJob job) {
        Duration limit = Duration.ofSeconds(job.limit().seconds());
        boolean spare =
                ran.toSeconds() < LITTLE * limit.toSeconds() && limit.minus(ran).compareTo(LEAST_SPARE_TIME) >= 0;
        return Optional.of(job)
                .filter(_ -> spare && job.phase() == Phase.COMPLETED && asks(Field.TIME_LIMIT) && terms.flags(ran))
                .map(_ -> new Flag(
                        WasteKind.SPARE_TIME,
                        "It ran for " + words(ran) + " of its " + Sentences.limit(job.limit())
                                + ". A job with a shorter --time fits into more gaps."));
    }

    private boolean asks(Field<?> field) {
        return asked.contains(field.name());
    }

    private Optional<Watch.Tally> measured(Watch.Tally tally) {
        return tally.covering(ran, pauses.past());
    }

    private static String words(Duration time) {
        return Sentences.between(Instant.EPOCH, Instant.EPOCH.plus(time));
    }
}
