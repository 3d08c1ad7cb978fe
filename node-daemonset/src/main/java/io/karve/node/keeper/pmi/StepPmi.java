package io.karve.node.keeper.pmi;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.launch.Place;
import io.karve.node.keeper.launch.ShellScript;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Pipe;
import io.karve.node.keeper.linux.Sockets;
import io.karve.protocol.link.Allowance;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.MpiEvent;
import io.karve.protocol.step.MpiService;
import io.karve.protocol.step.MpiWorld;
import io.karve.protocol.step.StepIo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one step's ranks on this node are offered. Until one of them speaks, it is two sockets that nobody calls. */
public final class StepPmi {
    /** What all steps of a node, or of a job, share. The memory is for the values that ranks put. */
    public record Site(PmixCommand pmix, Allowance memory) {
        private static final long MOST_PER_JOB = 128 << 20;

        public static Site of(Path folder, long bytes) {
            return new Site(
                    new PmixCommand(folder), new Allowance(bytes, null, "this node has no room for more PMI values"));
        }

        /** For one of the jobs that share this. */
        public Site part() {
            return new Site(
                    pmix,
                    new Allowance(
                            MOST_PER_JOB,
                            memory,
                            "a job's ranks may put " + (MOST_PER_JOB >> 20) + " MB; start the program with mpiexec"));
        }
    }

    /** What a task needs: variables, and perhaps a socket to inherit, which is the caller's to close. */
    public record Seat(Environment variables, @Nullable Descriptor socket) {}

    /** MPICH 5 gives up when it finds both PMI and PMIx, unless one of these names says which to speak. */
    private static final List<String> MPICH_CHOICE =
            List.of("MPIR_CVAR_PMI_VERSION", "MPIR_PARAM_PMI_VERSION", "MPICH_PMI_VERSION");

    private final MpiWorld world;
    private final Allowance memory;
    private final boolean userHasChosen;
    private final Reporter events;
    private final Fences fences;
    private final KeySpace keys;
    private final PmixPort pmix;
    private final List<Descriptor> sockets = new ArrayList<>();
    private @Nullable PmiPort port;

    /** Events may wait for room. */
    public StepPmi(MpiWorld world, Place place, Owner user, Environment ofStep, Site site, Consumer<MpiEvent> toSrun) {
        events = new Reporter(world.size() == 1, toSrun);
        this.world = world;
        memory = site.memory();
        userHasChosen =
                MPICH_CHOICE.stream().anyMatch(name -> ofStep.nonEmpty(name).isPresent());
        fences = new Fences(events);
        keys = new KeySpace(world, fences, memory);
        pmix = new PmixPort(world, fences, events, place, user, ofStep, site.pmix());
    }

    public synchronized Seat seat(int rank) throws IOException {
        var variables = new LinkedHashMap<>(pmix.variables(rank));
        variables.put("PMI_RANK", Integer.toString(rank));
        variables.put("PMI_SIZE", Integer.toString(world.size()));
        variables.put("PMI_JOBID", world.name());
        if (!userHasChosen) {
            variables.put(MPICH_CHOICE.getFirst(), "1");
        }
        if (world.service() == MpiService.PORTS) {
            // Even for one rank, since MPICH will not run without a server where it finds PMIx's variables.
            port = port == null ? new PmiPort(world.size(), this::converse) : port;
            variables.putAll(port.variables(rank));
            return new Seat(Environment.of(variables), null);
        }
        variables.put("PMI_FD", Integer.toString(ShellScript.INHERITED));
        Pipe pair = Sockets.pair();
        sockets.add(pair.ours());
        Thread.startVirtualThread(() -> converse(rank, pair.ours(), new Incoming(pair.ours(), Request.MOST_CHARS)));
        return new Seat(Environment.of(variables), pair.theirs());
    }

    /** Each program of a lone task is a world of its own, so any number can run at once. */
    private void converse(int rank, Descriptor socket, Incoming in) {
        if (world.size() > 1) {
            new Conversation(rank, world, keys, events).hold(socket, in);
            return;
        }
        try (var own = new KeySpace(world, fences, memory)) {
            new Conversation(rank, world, own, events).hold(socket, in);
        }
    }

    public void release(StepIo.ReleaseFence piece) {
        try {
            fences.release(piece);
        } catch (IOException | InvalidInputException | CallException e) {
            events.fail("PMI: " + e.getMessage());
        }
    }

    /** Once the tasks have ended. */
    public synchronized void close() {
        events.close();
        Optional.ofNullable(port).ifPresent(PmiPort::close);
        pmix.close();
        keys.close();
        sockets.forEach(Descriptor::close);
    }
}
