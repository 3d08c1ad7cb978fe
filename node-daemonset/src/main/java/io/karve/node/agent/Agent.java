package io.karve.node.agent;

import io.karve.core.hardware.Hardware;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.agent.commands.CommandService;
import io.karve.node.agent.commands.VouchedCommands;
import io.karve.node.agent.discovery.Confiner;
import io.karve.node.agent.discovery.Discovery;
import io.karve.node.agent.discovery.HardwareWatch;
import io.karve.node.agent.environment.JobEnvironment;
import io.karve.node.agent.held.HeldJobs;
import io.karve.node.agent.host.CommandLinks;
import io.karve.node.agent.host.KeeperStarter;
import io.karve.node.agent.host.OldReleases;
import io.karve.node.agent.host.PamHelper;
import io.karve.node.agent.host.Release;
import io.karve.node.agent.host.WarmStarter;
import io.karve.node.agent.identity.Credentials;
import io.karve.node.agent.identity.Tls;
import io.karve.node.agent.jobs.KeeperOrders;
import io.karve.node.agent.jobs.NodeLoop;
import io.karve.node.agent.keeping.KeeperLink;
import io.karve.node.agent.network.Endpoint;
import io.karve.node.agent.network.Listener;
import io.karve.node.agent.sampling.Sampler;
import io.karve.node.agent.steps.LocalSteps;
import io.karve.node.agent.steps.PeerService;
import io.karve.node.agent.steps.Peers;
import io.karve.node.agent.steps.StepRouter;
import io.karve.node.agent.uplink.Inspector;
import io.karve.node.agent.uplink.Uplink;
import io.karve.node.agent.warm.WarmKeeping;
import io.karve.node.log.LogLine;
import io.karve.protocol.heap.Heap;
import io.karve.protocol.warm.WarmFolder;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A node's agent. It holds nothing that cannot be had again from keeper and operator, so it may be killed at any time. */
public final class Agent implements AutoCloseable {
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private Agent() {}

    public static void main(String[] args) throws InterruptedException {
        LogLine.install();
        Heap.keepSmall();
        try (var _ = start(System.getenv())) {
            Thread.currentThread().join();
        } catch (IOException | InvalidInputException e) {
            System.err.println("karve agent: " + (e instanceof InvalidInputException ? e.getMessage() : e));
            System.exit(1);
        }
    }

    /** Returns once the sockets listen. The keeper and the operator are reached in the background. */
    public static Agent start(Map<String, String> variables) throws IOException {
        var agent = new Agent();
        try {
            agent.assemble(new AgentSettings(variables));
            return agent;
        } catch (IOException | RuntimeException e) {
            agent.close();
            throw e;
        }
    }

    private void assemble(AgentSettings settings) throws IOException {
        Uplink.Settings operator = settings.operator();
        Endpoint peerAddress = settings.peerAddress();
        Path caFile = settings.caFile();
        Duration samplePeriod = settings.samplePeriod();
        Discovery discovery = settings.discovery();
        HardwareWatch watch = own(settings.hardwareWatch());
        Confiner confiner = settings.foldCpus() ? Confiner.folded(watch) : Confiner.of(watch);
        var environment = new JobEnvironment(watch, settings.socket(), settings.siteVariables());
        settings.host().check();
        Release release = settings.release();
        Optional<CommandLinks> links = settings.commandLinks();
        Optional<WarmStarter> warmJvm = settings.warmJvm();

        Path stateDir = Files.createDirectories(settings.stateDir());
        lock(stateDir);
        var pam = new PamHelper(stateDir);
        pam.install();

        watch.start();
        Hardware hardware = watch.get();

        var jobs = new HeldJobs();
        var orders = new KeeperOrders(confiner, environment, jobs);
        NodeLoop node = own(new NodeLoop(discovery.bootId(), hardware.memory(), stateDir, orders));
        KeeperLink keeper = own(new KeeperLink(new KeeperStarter(settings.host(), release), node));
        Optional<WarmKeeping> warm = WarmKeeping.of(warmJvm, settings.socket(), keeper);
        var sampler = new Sampler(new Sampler.Host(settings.hostRoot(), samplePeriod, watch, jobs));
        watch.onLoads(loads -> {
            node.gpusSampled(loads);
            sampler.gpusSampled(loads);
        });
        node.start();
        keeper.start();

        var credentials = new Credentials(stateDir);
        var tls = new Tls(caFile, credentials);
        var steps = new StepRouter(jobs, new LocalSteps(keeper, confiner, environment), own(new Peers(tls)));
        Listener peers = own(Listener.on(peerAddress));
        var inspector = new Inspector(
                keeper,
                tls,
                () -> Stream.of(links.map(CommandLinks::findings), warm.map(WarmKeeping::findings))
                        .flatMap(Optional::stream)
                        .flatMap(List::stream)
                        .toList());
        var self = new Uplink.Self(
                new Endpoint(peerAddress.host(), peers.port()), watch, confiner, credentials, inspector, pam, sampler);
        Uplink uplink = own(new Uplink(operator, self, tls, keeper, node, steps));
        var service = new CommandService(keeper, uplink, steps);
        own(Listener.forEveryone(settings.socket())).start(service);
        if (warmJvm.isPresent()) {
            own(Listener.forEveryone(WarmFolder.beside(settings.socket()).vouched()))
                    .start(new VouchedCommands(service, warmJvm.get().uid()));
        }
        peers.start(new PeerService(tls, steps));
        uplink.start();
        log("found " + hardware.cores().size() + " cores, " + hardware.memory().megabytes() + " MB and "
                + hardware.gpus().size() + " GPUs; listening on " + settings.socket() + " and " + self.address());
        ExecutorService chores = Executors.newVirtualThreadPerTaskExecutor();
        parts.push(chores::shutdownNow);
        warm.ifPresent(jvm -> chores.execute(jvm::keep));
        links.ifPresent(commands -> chores.execute(commands::install));
        chores.execute(new OldReleases(settings.host(), release)::removeWhenUnused);
        Thread.ofVirtual().name("rehearsal").start(() -> Rehearsal.run(environment));
    }

    /** Two agents would take the keeper from each other for ever. */
    private void lock(Path stateDir) throws IOException {
        FileChannel file = own(
                FileChannel.open(stateDir.resolve("agent.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        if (file.tryLock() == null) {
            log("waiting for the other agent that uses " + stateDir + " to end");
            file.lock();
        }
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    private static void log(String message) {
        System.getLogger(Agent.class.getName()).log(Level.INFO, message);
    }

    /** Leaves the keeper, its jobs and their steps as they are. */
    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                log("while stopping: " + e);
            }
        }
    }
}
