package io.karve.operator.gateway;

import io.karve.core.charges.RunTimes;
import io.karve.core.charges.Spell;
import io.karve.core.cluster.Event;
import io.karve.core.job.Association;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.Imports;
import io.karve.operator.identity.Caller;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Takes in the records of another scheduler, and tells the machine of the use and run times in them. */
public final class HistoryImport {
    /** Clocks differ. */
    private static final Duration SKEW = Duration.ofMinutes(10);

    private final Loop loop;
    private final Ledger ledger;

    public HistoryImport(Loop loop, Ledger ledger) {
        this.loop = loop;
        this.ledger = ledger;
    }

    GatewayCall.Imported add(Caller caller, List<JobRecord> records) {
        caller.requireAdmin("import job records");
        if (records.size() > GatewayCall.ImportHistory.MOST_RECORDS) {
            throw new InvalidInputException(
                    "one call takes at most " + GatewayCall.ImportHistory.MOST_RECORDS + " records");
        }
        records.forEach(record -> check(record.job()));
        // That reading of the totals might or might not have these records.
        if (loop.ask(() -> loop.machine().unknownUse().isPresent())) {
            throw new CallException(
                    CallException.Kind.UNAVAILABLE, "the operator is still reading past use from accounting");
        }
        synchronized (this) {
            List<JobView> added = ledger.read(database -> new Imports(database).add(records)).stream()
                    .map(JobRecord::job)
                    .toList();
            if (!added.isEmpty()) {
                loop.post(new Event.UseImported(
                        added.stream().flatMap(HistoryImport::spells).toList(), samples(added)));
            }
            return new GatewayCall.Imported(added.size());
        }
    }

    private static void check(JobView job) {
        JobView.Times times = job.times();
        Instant ended = times.ended();
        Instant started = Objects.requireNonNullElse(times.started(), times.submitted());
        if (job.id().value() < JobId.FIRST_IMPORTED
                || !job.phase().isFinal()
                || ended == null
                || started.isBefore(Instant.EPOCH)
                || ended.isAfter(Loop.now().plus(SKEW))) {
            throw new InvalidInputException("job " + job.id()
                    + " cannot be imported: it must have ended, by the operator's clock, and have an id of at least "
                    + JobId.FIRST_IMPORTED);
        }
    }

    private static Stream<Spell> spells(JobView job) {
        var association = new Association(
                job.options().getOrDefault(Field.ACCOUNT.name(), ""),
                job.options().getOrDefault(Field.QOS.name(), ""));
        var rate =
                Spell.Rate.of(job.size().price(), job.size().cpus(), job.size().gpus());
        return Charge.spans(job.times(), Loop.now()).stream()
                .filter(_ -> job.phase().isCharged())
                .map(span -> new Spell(
                        job.owner().name(),
                        association,
                        Instant.ofEpochSecond(span.from()),
                        Instant.ofEpochSecond(span.until()),
                        rate));
    }

    private static List<RunTimes.Sample> samples(List<JobView> jobs) {
        return jobs.stream()
                .filter(job -> job.times().started() != null && RunTimes.teaches(job.phase()))
                .sorted(Comparator.comparing(
                        job -> Objects.requireNonNull(job.times().ended())))
                .map(job -> new RunTimes.Sample(
                        job.owner().name(), job.timeLimit(), Charge.secondsRun(job.times(), Loop.now())))
                .toList();
    }
}
