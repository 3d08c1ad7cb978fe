package io.karve.operator.site;

import io.karve.core.cluster.Event;
import io.karve.core.hardware.Hardware;
import io.karve.core.maintenance.BootCheck;
import io.karve.core.maintenance.Equipment;
import io.karve.core.maintenance.Reboot;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.jobspec.value.Environment;
import io.karve.operator.loop.Loop;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.Link;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Notices boots and lost hardware, and has a node's keeper run the reboot or the check that its stored upkeep calls for. On the loop. */
record Caretaker(Loop loop, Site site) {
    private static final Duration CHECK_AGAIN = Duration.ofSeconds(30);

    private static final Duration ASK_AGAIN = Duration.ofSeconds(1);

    void connected(NodeEntry node, String boot) {
        Equipment before = node.equipment;
        Runnable note = () -> {
            node.bootId = boot;
            node.equipment = Equipment.of(Objects.requireNonNull(node.hardware));
        };
        node.liveBoot = boot;
        Optional<Turn> turn = Optional.ofNullable(before)
                .filter(_ -> node.compute)
                .flatMap(had -> boot.equals(node.bootId)
                        ? loss(node, had).map(problem -> new Turn.Lost(had, problem))
                        : Optional.of(new Turn.Booted(had)));
        if (turn.isEmpty()) {
            note.run();
            return;
        }
        if (turn.get() instanceof Turn.Lost lost) {
            node.losses = node.losses.after(lost.problem(), Loop.now());
        }
        node.nextCheck = Instant.EPOCH;
        tell(node, turn.get());
        // Were the boot stored ahead of the check that it calls for, a restart in between would skip that.
        loop.afterDeciding(() -> {
            note.run();
            node.publishIfChanged();
        });
    }

    void review(NodeEntry node) {
        Upkeep seen = node.upkeep;
        if (seen.reboot() != null || seen.check() != null) {
            node.whenStored(() -> loop.execute(() -> {
                if (seen.equals(node.upkeep)) {
                    act(node);
                }
            }));
        }
    }

    private void act(NodeEntry node) {
        Link link = node.link;
        if (link == null
                || !node.healthKnown
                || link.equals(node.scriptOn)
                || !Objects.equals(node.liveBoot, node.bootId)) {
            return;
        }
        Reboot reboot = node.upkeep.reboot();
        BootCheck check = node.upkeep.check();
        if (reboot != null && Objects.equals(reboot.issuedOn(), node.liveBoot)) {
            reboot(node, link, reboot);
        } else if (check != null && check.lost()) {
            awaitHardware(node, check.before());
        } else if (check != null) {
            check(node, link, check);
        }
    }

    private void reboot(NodeEntry node, Link link, Reboot reboot) {
        String command = site.spec().scripts().reboot();
        if (command == null) {
            tell(node, new Turn.RebootFailed("it could not be rebooted: the Cluster no longer has scripts.reboot"));
        } else {
            run(
                    node,
                    link,
                    "the reboot command",
                    command,
                    reboot.since(),
                    failure -> failure.ifPresent(problem -> tell(node, new Turn.RebootFailed(problem))));
        }
    }

    private Optional<String> loss(NodeEntry node, Equipment before) {
        Hardware hardware = Objects.requireNonNull(node.hardware);
        return Equipment.of(hardware)
                .shortOf(site.spec().health().drainOnLostGpu() ? before : before.withoutGpus())
                .map(loss -> loss
                        + hardware.faults().map(faults -> " (" + faults + ")").orElse(""));
    }

    private void awaitHardware(NodeEntry node, Equipment before) {
        boolean wasPassing = node.losses.passingSince() != null;
        node.losses = node.losses.after(loss(node, before).orElse(null), Loop.now());
        if (!wasPassing && node.losses.passingSince() != null) {
            var _ = loop.after(node.losses.probation().plusSeconds(1), () -> review(node));
        }
        tell(node, new Turn.Checked(node.losses.reason()));
    }

    /** The mounts and the hardware are reported when they change. Only the script has to be tried again. */
    private void check(NodeEntry node, Link link, BootCheck check) {
        String command = site.spec().scripts().bootCheck();
        Optional<String> problem = Optional.ofNullable(node.problem)
                .or(() -> Optional.ofNullable(node.upkeep.isDormant() ? node.unguarded : null))
                .or(() -> Equipment.of(Objects.requireNonNull(node.hardware)).shortOf(check.before()));
        if (problem.isPresent() || command == null) {
            tell(node, new Turn.Checked(problem.orElse(null)));
            return;
        }
        Instant now = Loop.now();
        if (now.isAfter(node.nextCheck)) {
            run(node, link, "the boot check", command, now, failure -> {
                if (failure.isPresent()) {
                    node.nextCheck = Loop.now().plus(CHECK_AGAIN);
                    var _ = loop.after(CHECK_AGAIN.plusSeconds(1), () -> review(node));
                }
                tell(node, new Turn.Checked(failure.orElse(null)));
            });
        }
    }

    /** The result is dropped with the stream, since the next one may be of another boot. */
    private void run(
            NodeEntry node,
            Link link,
            String title,
            String command,
            Instant occasion,
            Consumer<Optional<String>> then) {
        var call = new HostCall.RunScript(
                occasion,
                title,
                command,
                variablesOf(node),
                site.spec().scripts().timeout());
        node.scriptOn = link;
        Upkeep cause = node.upkeep;
        Thread.ofVirtual().name("upkeep").start(() -> {
            Optional<HostCall.ScriptRun> ended = HostCall.ScriptRun.await(() -> link.call(call));
            loop.execute(() -> {
                if (!link.equals(node.scriptOn)) {
                    return;
                }
                node.scriptOn = null;
                if (link.equals(node.link)) {
                    ended.ifPresent(run -> then.accept(Optional.ofNullable(run.failure())));
                }
                // What was stored while it ran has not been acted on.
                if (ended.isEmpty() || !cause.equals(node.upkeep)) {
                    var _ = loop.after(ASK_AGAIN, () -> review(node));
                }
            });
        });
    }

    Environment variablesOf(NodeEntry node) {
        return Environment.of(Map.of(
                "SLURMD_NODENAME", node.name, "SLURM_CLUSTER_NAME", site.spec().name()));
    }

    private void tell(NodeEntry node, Turn turn) {
        loop.tell(new Event.NodeTurned(node.name, turn));
    }
}
