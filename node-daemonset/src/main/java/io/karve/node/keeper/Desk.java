package io.karve.node.keeper;

import io.karve.node.keeper.inspection.Inspection;
import io.karve.node.keeper.jobs.Jobs;
import io.karve.node.keeper.launch.UserFiles;
import io.karve.node.keeper.launch.Users;
import io.karve.node.keeper.linux.Mount;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.keeper.Retire;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.StepIo;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where the agent's orders and questions arrive. */
final class Desk implements Receiver {
    private static final Vocabulary VOCABULARY =
            new Vocabulary(ToKeeper.class, Retire.class, HostCall.class, KeeperCall.class, StepIo.class);

    private final Chores chores = new Chores();
    private final Jobs jobs;
    private final Runnable retire;
    private @Nullable Link agent;

    Desk(Jobs jobs, Runnable retire) {
        this.jobs = jobs;
        this.retire = retire;
    }

    /** The newest agent replaces the one before, whose last orders are then in its inventory or never obeyed. */
    void serve(Link.Streams streams) throws InterruptedException {
        if (agent != null) {
            agent.close();
            agent.awaitClose();
        }
        // Held while the link opens, so that no order is obeyed before the inventory is sent.
        synchronized (jobs) {
            agent = Link.open(streams, Link.Limits.TRUSTED, this);
            jobs.host().containers().images().askThrough(agent);
            jobs.reports().sendTo(agent::send);
        }
    }

    @Override
    public Vocabulary vocabulary() {
        return VOCABULARY;
    }

    @Override
    public void receive(Link link, Notice notice) {
        if (notice instanceof ToKeeper order) {
            jobs.obey(order);
        } else if (jobs.closeIfEmpty()) {
            retire.run();
        }
    }

    @Override
    public Object answer(Link link, Call<?> call) throws IOException, InterruptedException {
        return switch (call) {
            case KeeperCall.Queue<?> queue ->
                jobs.steps(queue.attempt()).placements().answer(queue.call());
            case KeeperCall.SpawnStep spawn -> {
                jobs.steps(spawn.step().attempt()).spawn(spawn);
                yield new Call.Done();
            }
            case KeeperCall.ReadUse _ -> new KeeperCall.Uses(jobs.uses());
            case StepIo<?> io -> jobs.steps(io.step().attempt()).answer(io);
            case HostCall<?> question -> askHost(question);
            default -> throw new IllegalArgumentException(call + " is not in the vocabulary");
        };
    }

    private Object askHost(HostCall<?> question) throws InterruptedException {
        try {
            return switch (question) {
                case HostCall.FindUser find -> Users.find(find.user()).orElseThrow(() -> noSuchUser(find.user()));
                case HostCall.FindGroups find ->
                    new HostCall.Groups(Users.groupsOf(find.user()).orElseThrow(() -> noSuchUser(find.user())));
                case HostCall.OfAttempt<?> ofAttempt -> jobs.answer(ofAttempt);
                case HostCall.RunScript script -> chores.run(script);
                case HostCall.MissingMounts mounts -> missing(mounts.paths());
                case HostCall.ReadFile read -> new HostCall.Content(UserFiles.read(read));
                case HostCall.SignalJob signal -> {
                    jobs.signal(signal);
                    yield new Call.Done();
                }
                case HostCall.Inspect inspect ->
                    Inspection.of(inspect, jobs.host().cgroups());
            };
        } catch (IOException e) {
            throw new CallException(CallException.Kind.UNAVAILABLE, String.valueOf(e.getMessage()));
        }
    }

    private static HostCall.Missing missing(List<String> paths) throws IOException {
        Set<String> points = Mount.all().stream().map(Mount::point).collect(Collectors.toSet());
        return new HostCall.Missing(paths.stream()
                .filter(path -> !points.contains(path.replaceAll("/+(?=/)|(?<=[^/])/+$", "")))
                .toList());
    }

    private static CallException noSuchUser(String user) {
        return new CallException(CallException.Kind.NOT_FOUND, "there is no user " + user);
    }
}
