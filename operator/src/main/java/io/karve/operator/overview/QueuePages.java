package io.karve.operator.overview;

import io.karve.core.job.Phase;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.QueuePage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Picks, counts and orders the lines of a copy of the queue. */
final class QueuePages {
    private QueuePages() {}

    static QueuePage of(List<JobView> queue, GatewayCall.PageQueue call, Instant now) {
        if (call.skip() < 0 || call.most() < 0 || call.most() > QueuePage.MOST_LINES) {
            throw new InvalidInputException(
                    "a page has at most " + QueuePage.MOST_LINES + " lines, and begins at line 0 or later");
        }
        Predicate<JobView> picked = call.filter().matcher().and(mentioning(call.words()));
        var phases = new EnumMap<Phase, Long>(Phase.class);
        var reasons = new HashMap<String, Long>();
        var lines = new ArrayList<JobView>();
        for (JobView job : queue) {
            if (!picked.test(job)) {
                continue;
            }
            long tasks = ArrayViews.countOf(job);
            phases.merge(job.phase(), tasks, Long::sum);
            if (job.phase() == Phase.PENDING) {
                reasons.merge(job.reason(), tasks, Long::sum);
            }
            if (call.phases().contains(job.phase())
                    && (call.reason().isEmpty() || call.reason().equals(job.reason()))) {
                lines.add(job);
            }
        }
        Comparator<JobView> order = comparator(call.order()).thenComparing(JobView::id);
        List<JobView> page = call.most() == 0
                ? List.of()
                : lines.stream()
                        .sorted(call.descending() ? order.reversed() : order)
                        .skip(call.skip())
                        .limit(call.most())
                        .toList();
        return new QueuePage(now, lines.size(), page, phases, reasons);
    }

    /** Each word must be in the id, name, user, account or partition, in any case. */
    private static Predicate<JobView> mentioning(String text) {
        List<String> words = Stream.of(text.toLowerCase(Locale.ROOT).split("\\s+"))
                .filter(word -> !word.isEmpty())
                .distinct()
                .toList();
        return job -> words.isEmpty()
                || words.stream()
                        .allMatch(String.join(
                                        " ",
                                        ArrayViews.nameOf(job),
                                        job.name(),
                                        job.owner().name(),
                                        job.options().getOrDefault(Field.ACCOUNT.name(), ""),
                                        job.partition())
                                .toLowerCase(Locale.ROOT)::contains);
    }

    private static Comparator<JobView> comparator(QueuePage.QueueOrder order) {
        return switch (order) {
            case TURN ->
                Comparator.comparingInt(QueuePages::stage)
                        .thenComparingLong(job -> job.phase() == Phase.PENDING ? -job.priority() : 0);
            case ID -> Comparator.comparing(JobView::id);
            case NAME -> Comparator.comparing(JobView::name, HostList.NATURAL_ORDER);
            case USER -> Comparator.comparing(job -> job.owner().name());
            case PARTITION -> Comparator.comparing(JobView::partition);
            case REASON -> Comparator.comparing(JobView::phase).thenComparing(JobView::reason);
            case CPUS -> Comparator.comparingInt(job -> job.size().cpus());
            case TIME_LIMIT ->
                Comparator.comparingLong(job -> job.timeLimit().isUnlimited()
                        ? Long.MAX_VALUE
                        : job.timeLimit().seconds());
            case SUBMITTED -> Comparator.comparing(job -> job.times().submitted());
        };
    }

    private static int stage(JobView job) {
        return job.phase().isFinal() ? 2 : job.phase() == Phase.PENDING ? 1 : 0;
    }
}
