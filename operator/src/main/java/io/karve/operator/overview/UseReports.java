package io.karve.operator.overview;

import io.karve.core.job.Size;
import io.karve.core.profiles.Advice;
import io.karve.core.profiles.Application;
import io.karve.core.profiles.Footprint;
import io.karve.core.profiles.PastJob;
import io.karve.operator.accounting.Books;
import io.karve.operator.accounting.EndedJobs;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.UsageReport;
import io.karve.protocol.gateway.UseSummary;
import io.karve.protocol.gateway.Utilisation;
import io.karve.protocol.overview.ApplicationList;
import io.karve.protocol.overview.Lookback;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What accounting knows of the last days and months. */
final class UseReports {
    private static final int DAYS = 30;
    private static final int MONTHS = 12;
    private static final int MOST_CONSUMERS = 100;
    private static final int MOST_APPLICATIONS = 50;
    private static final int MOST_JOBS_PROFILED = 50_000;

    private record Ended(EndedJobs.Latest latest, boolean cutShort) {}

    private final Loop loop;
    private final Ledger ledger;
    private final Supplier<List<JobView>> running;
    private final Shared<Boolean, Utilisation> utilisations = new Shared<>(this::readUtilisation);
    private final Shared<Lookback, UseSummary> summaries = new Shared<>(this::readSummary);
    private final Shared<Lookback, Ended> ended = new Shared<>(this::readEnded);
    private final Shared<GatewayCall.ProfileApplications, ApplicationList> applications =
            new Shared<>(this::readApplications);
    private final Supplier<GatewayCall.EndCounts> ends = Shared.one(this::readEnds);

    UseReports(Loop loop, Ledger ledger, Supplier<List<JobView>> running) {
        this.loop = loop;
        this.ledger = ledger;
        this.running = running;
    }

    Utilisation utilisation(boolean byMonth) {
        return utilisations.get(byMonth);
    }

    UseSummary summary(Lookback period) {
        return summaries.get(period);
    }

    ApplicationList applications(GatewayCall.ProfileApplications call) {
        return applications.get(call);
    }

    GatewayCall.EndCounts ends() {
        return ends.get();
    }

    /** By days of UTC, since those are stored as sums. */
    private Utilisation readUtilisation(boolean byMonth) {
        Instant now = Loop.now();
        LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
        List<Instant> edges = Stream.concat(
                        IntStream.rangeClosed(1 - (byMonth ? MONTHS : DAYS), 0)
                                .mapToObj(
                                        ago -> byMonth ? today.withDayOfMonth(1).plusMonths(ago) : today.plusDays(ago))
                                .map(day -> day.atStartOfDay(ZoneOffset.UTC).toInstant()),
                        Stream.of(now))
                .toList();
        List<JobView> live = running.get();
        return new Utilisation(IntStream.range(1, edges.size())
                .mapToObj(at -> period(edges.get(at - 1), edges.get(at), live))
                .toList());
    }

    private Utilisation.Period period(Instant from, Instant until, List<JobView> live) {
        Books.Sums sums = sums(from, until, live);
        Function<UsageReport.Part, Amounts> part = which -> sums.capacity().getOrDefault(which, Amounts.NONE);
        return new Utilisation.Period(
                from,
                total(sums.uses()),
                part.apply(UsageReport.Part.DOWN).plus(part.apply(UsageReport.Part.MAINTENANCE)),
                part.apply(UsageReport.Part.ALL));
    }

    private Books.Sums sums(Instant from, Instant until, List<JobView> live) {
        return ledger.sums(
                from.getEpochSecond(),
                until.getEpochSecond(),
                live.stream()
                        .filter(job -> job.times().started() != null
                                && job.times().started().isBefore(until))
                        .toList());
    }

    private static Amounts total(List<UsageReport.Use> uses) {
        return uses.stream().map(UsageReport.Use::amounts).reduce(Amounts.NONE, Amounts::plus);
    }

    /** As in sreport, what a node's failure has wasted is nobody's use. */
    private UseSummary readSummary(Lookback period) {
        Instant now = Loop.now();
        List<UsageReport.Use> uses = sums(period.before(now), now, running.get()).uses().stream()
                .filter(use -> !use.payer().lost())
                .toList();
        return new UseSummary(
                total(uses), largest(uses, UsageReport.Payer::account), largest(uses, UsageReport.Payer::user));
    }

    private static List<UseSummary.Consumer> largest(
            List<UsageReport.Use> uses, Function<UsageReport.Payer, String> name) {
        return uses.stream()
                .collect(Collectors.groupingBy(use -> name.apply(use.payer()), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(own -> new UseSummary.Consumer(own.getKey(), total(own.getValue())))
                .sorted(Comparator.comparingLong(consumer -> -consumer.used().cpus()))
                .limit(MOST_CONSUMERS)
                .toList();
    }

    private GatewayCall.EndCounts readEnds() {
        return new GatewayCall.EndCounts(
                ledger.read(records -> new EndedJobs(records).countSince(Lookback.DAY.before(Loop.now()))));
    }

    private Ended readEnded(Lookback period) {
        Instant from = period.before(Loop.now());
        EndedJobs.Latest latest = ledger.read(records -> new EndedJobs(records).latest(from, MOST_JOBS_PROFILED));
        return new Ended(latest, latest.since().isAfter(from));
    }

    private ApplicationList readApplications(GatewayCall.ProfileApplications call) {
        Ended read = ended.get(call.period());
        EndedJobs.Latest latest = read.latest();
        String named = call.named().toLowerCase(Locale.ROOT);
        Comparator<String> exactFirst = Comparator.comparing(name -> !name.equals(named));
        Map<String, Long> cpuSeconds = new HashMap<>();
        latest.byApplication().forEach((name, jobs) -> cpuSeconds.put(name, seconds(jobs, Size::cpus)));
        return new ApplicationList(
                latest.since(),
                read.cutShort(),
                cpuSeconds.values().stream().mapToLong(Long::longValue).sum(),
                latest.byApplication().entrySet().stream()
                        .filter(own -> own.getKey().contains(named))
                        .sorted(Map.Entry.comparingByKey(
                                exactFirst.thenComparingLong(name -> -cpuSeconds.getOrDefault(name, 0L))))
                        .limit(MOST_APPLICATIONS)
                        .map(own -> profile(own.getKey(), own.getValue()))
                        .toList());
    }

    private static long seconds(List<PastJob> jobs, ToIntFunction<Size> amount) {
        return jobs.stream()
                .mapToLong(job -> job.seconds() * amount.applyAsInt(job.size()))
                .sum();
    }

    /** Unnamed jobs have nothing in common, so there is no advice for them. */
    private ApplicationList.ApplicationProfile profile(String name, List<PastJob> jobs) {
        Optional<Advice> advice = name.equals(Application.UNNAMED) ? Optional.empty() : Advice.of(jobs);
        return new ApplicationList.ApplicationProfile(
                name,
                jobs.stream().collect(Collectors.groupingBy(PastJob::phase, Collectors.counting())),
                seconds(jobs, Size::cpus),
                seconds(jobs, Size::gpus),
                Footprint.of(jobs),
                advice.orElse(null),
                advice.map(given -> given.suited().request())
                        .flatMap(request -> loop.ask(() -> loop.machine().partitionSuiting(request)))
                        .orElse(null));
    }
}
