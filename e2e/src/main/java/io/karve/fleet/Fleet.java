package io.karve.fleet;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Owner;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.JobId;
import io.karve.lab.Lab;
import io.karve.lab.LabAccess;
import io.karve.lab.Patience;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Simulated login and compute nodes f1 to fN, each with a TLS stream of its own to a lab's operator. */
public final class Fleet implements AutoCloseable {
    private static final int PARALLEL_REQUESTS = 8;
    private static final int TRIES = 30;

    interface Chore {
        void run(int number) throws IOException, InterruptedException;
    }

    private final List<SimulatedAgent> agents = new CopyOnWriteArrayList<>();
    private final Map<JobId, CompletableFuture<Boolean>> starts = new ConcurrentHashMap<>();

    private Fleet() {}

    /** Returns once the operator has heard from all of them. A lab that was stopped and reopened keeps their jobs. */
    public static Fleet join(Lab lab, int nodes) throws IOException, InterruptedException {
        var machines = new LinkedHashMap<String, Hardware>();
        IntStream.rangeClosed(1, nodes).forEach(i -> machines.put("f" + i, SimulatedAgent.HARDWARE));
        return join(lab, machines);
    }

    /** The same with nodes of other names and hardware. */
    public static Fleet join(Lab lab, Map<String, Hardware> machines) throws IOException, InterruptedException {
        var fleet = new Fleet();
        LabAccess access = lab.access();
        var wiring = new SimulatedAgent.Wiring(
                access.operatorTrust().getSocketFactory(),
                access.agentPort(),
                newPublicKey(),
                job -> fleet.startOf(job).complete(true));
        var nodes = List.copyOf(machines.entrySet());
        inParallel(0, nodes.size() - 1, i -> {
            String name = nodes.get(i).getKey();
            fleet.agents.add(
                    new SimulatedAgent(name, access.enrol(name), nodes.get(i).getValue(), wiring));
        });
        fleet.agents.forEach(SimulatedAgent::start);
        fleet.awaitService();
        return fleet;
    }

    private static Bytes newPublicKey() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            return new Bytes(generator.generateKeyPair().getPublic().getEncoded());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static void inParallel(int first, int last, Chore chore) throws IOException, InterruptedException {
        try (var pool = Executors.newFixedThreadPool(PARALLEL_REQUESTS)) {
            List<Callable<Boolean>> all = IntStream.rangeClosed(first, last)
                    .<Callable<Boolean>>mapToObj(number -> () -> {
                        chore.run(number);
                        return true;
                    })
                    .toList();
            for (Future<Boolean> done : pool.invokeAll(all)) {
                done.get();
            }
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        }
    }

    public int size() {
        return agents.size();
    }

    public void awaitService() throws IOException, InterruptedException {
        Patience.await("the simulated agents", () -> agents.stream().allMatch(SimulatedAgent::isInService));
    }

    /** As a command of that user's on a login node, which calls again while the operator is unavailable. */
    public <R> R call(Owner user, GatewayCall<R> call) {
        for (int tries = 1; ; tries++) {
            try {
                return agents.getFirst().relay(user, call);
            } catch (CallException e) {
                if (e.kind() != CallException.Kind.UNAVAILABLE || tries == TRIES) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }

    /** Returns as the job's first node is told to start the script, which is once all its nodes hold their shares. */
    public void awaitStart(JobId job) {
        startOf(job).orTimeout(3, TimeUnit.MINUTES).join();
    }

    private CompletableFuture<Boolean> startOf(JobId job) {
        return starts.computeIfAbsent(job, _ -> new CompletableFuture<>());
    }

    @Override
    public void close() {
        agents.forEach(SimulatedAgent::close);
    }
}
