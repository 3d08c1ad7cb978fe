package io.karve.core.simulation;

import io.karve.core.array.ArrayStatus;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.job.Attempt;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Outage;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One operator's writes: slow, conditional, and tried until they succeed. Each has four points at which it may die. */
final class SimulatedWrites {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private record Loaded(
            @Nullable JobStatus status, @Nullable ArrayStatus tasks) {}

    private final World world;
    private final Timeline timeline;
    private final SimulatedOperator operator;
    private final Leadership leadership;

    /** Of the Jobs that this operator has not written yet. */
    private final Map<Store.Row, Loaded> loaded = new HashMap<>();

    private int underWay;

    SimulatedWrites(World world, SimulatedOperator operator, Leadership leadership) {
        this.world = world;
        this.operator = operator;
        this.leadership = leadership;
        timeline = world.timeline;
        world.store.rows.forEach(row -> loaded.put(row, new Loaded(row.status, row.ofTasks)));
    }

    boolean areDone() {
        return underWay == 0;
    }

    /** Such a write may still land when its operator is gone, unless another has come first. */
    void job(Store.Row row, JobStatus status, @Nullable ArrayStatus tasks) {
        write(
                new Event.JobWritten(row.job.id()),
                () -> {
                    int version = row.version;
                    return () -> {
                        if (row.deleted || row.version != version) {
                            return false;
                        }
                        land(row, status, tasks);
                        return true;
                    };
                },
                () -> row.deleted);
    }

    void reason(Store.Row row, JobStatus status) {
        if (!row.deleted && timeline.chance(0.5)) {
            Loaded before = loaded.get(row);
            land(row, status, before == null ? row.ofTasks : before.tasks());
        }
    }

    void node(Effect.WriteNode write, Runnable stored) {
        NodeConfig config = world.store.nodes.get(write.node());
        int incarnation = world.node(write.node()).deletions;
        BooleanSupplier gone = () -> config == null || world.node(write.node()).deletions != incarnation;
        write(
                new Event.NodeWritten(write.node()),
                whileLeading(gone, () -> {
                    world.store.upkeeps.put(write.node(), write.upkeep());
                    Outage outage = write.upkeep().outage();
                    if (outage != null && outage.down()) {
                        world.truth.suffers(write.node(), Truth.Trouble.GIVEN_UP);
                    }
                    world.weather.disturb();
                    stored.run();
                }),
                gone);
    }

    void record(JobReport report) {
        Store.Row row = world.store.row(report.job().id());
        write(
                new Event.RecordStored(row.job.id()),
                whileLeading(() -> false, () -> {
                    row.records.put(report.status().restarts(), report.status());
                    world.ends.recorded(row, report.status());
                }),
                () -> false);
    }

    private Supplier<BooleanSupplier> whileLeading(BooleanSupplier gone, Runnable change) {
        return () -> () -> {
            boolean lands = operator.leads() && !gone.getAsBoolean();
            if (lands) {
                change.run();
            }
            return lands;
        };
    }

    /** @param tries gives a request, which says on arrival whether it has landed */
    private void write(Event confirmation, Supplier<BooleanSupplier> tries, BooleanSupplier gone) {
        if (crashes(Fault.CRASH_BEFORE_A_WRITE) || !operator.leads()) {
            return;
        }
        underWay++;
        BooleanSupplier request = tries.get();
        timeline.after(timeline.lag(), () -> {
            boolean landed = !world.weather.strikes(Fault.FAILED_WRITE) && request.getAsBoolean();
            if (crashes(Fault.CRASH_AFTER_A_WRITE) || !operator.leads()) {
                return;
            }
            boolean known = landed && !world.weather.strikes(Fault.WRITE_THAT_TIMES_OUT_YET_SUCCEEDS);
            timeline.after(landed && !known ? TIMEOUT : timeline.lag(), () -> {
                if (gone.getAsBoolean()) {
                    // The machine waits on until it hears of the deletion.
                    operator.watched(() -> underWay--);
                    return;
                }
                underWay--;
                if (known) {
                    operator.tell(confirmation);
                    timeline.after(Duration.ofMillis(11), () -> crashes(Fault.CRASH_AFTER_A_CONFIRMATION));
                } else {
                    write(confirmation, tries, gone);
                }
            });
        });
        crashes(Fault.CRASH_DURING_A_WRITE);
    }

    private boolean crashes(Fault point) {
        boolean crashes = operator.leads() && world.weather.crashes(point);
        if (crashes) {
            leadership.crash(operator);
        }
        return crashes;
    }

    private void land(Store.Row row, JobStatus status, @Nullable ArrayStatus tasks) {
        timeline.note("store has", List.of(row.job.id(), status));
        row.put(status, tasks);
        row.withTasks().forEach(this::landed);
        if (operator.leads()) {
            loaded.remove(row);
        } else {
            leadership.leader().ifPresent(next -> {
                world.weather.struck(Fault.WRITE_THAT_LANDS_AFTER_A_TAKEOVER);
                next.watched(() -> next.writes.putBack(row));
            });
        }
    }

    private void landed(Store.Row row) {
        JobStatus status = Objects.requireNonNull(row.status);
        world.ends.stored(row, status);
        Start start = status.start();
        if (start != null) {
            Trail trail = world.truth.of(new Attempt(row.job.id(), status.attempt()));
            if (status.phase() == Phase.RUNNING) {
                trail.stored = status;
            }
            world.preemptions.stored(trail, status, start);
        }
    }

    private void putBack(Store.Row row) {
        Loaded before = loaded.get(row);
        if (before != null) {
            timeline.note("operator puts back", row.job.id());
            row.put(before.status(), before.tasks());
        }
    }
}
