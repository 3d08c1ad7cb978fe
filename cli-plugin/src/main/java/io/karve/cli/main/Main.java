package io.karve.cli.main;

import io.karve.cli.allocation.Tenancy;
import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Version;
import io.karve.cli.gateway.KubeGateway;
import io.karve.cli.gateway.SocketGateway;
import io.karve.cli.kubeconfig.KubeChoice;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one command in this JVM. */
public final class Main {
    private static final String DEFAULT_SOCKET = "/run/karve/agent.sock";
    private static final int USAGE_ERROR = 255;

    private Main() {}

    /** The launcher passes a file with the caller's environment, the path it was called by, and the caller's words. */
    public static void main(String[] args) throws IOException, InterruptedException {
        var caller = new ProcessCaller(Environment.fromBytes(Files.readAllBytes(Path.of(args[0]))));
        int code = run(args[1], List.of(args).subList(2, args.length), caller);
        // The JVM's exit would wait 300 ms for a thread that is still reading.
        caller.in().close();
        Runtime.getRuntime().halt(code);
    }

    static int run(String program, List<String> words, Caller caller) throws InterruptedException {
        return run(program, words, caller, null);
    }

    /** The warm JVM gives the way to its node's agent, which is the only way that it has. */
    static int run(String program, List<String> words, Caller caller, @Nullable Gateway agent)
            throws InterruptedException {
        String name = program.substring(program.lastIndexOf('/') + 1);
        try {
            var invocation = Invocation.of(name, words);
            name = invocation.name().isEmpty() ? "karve" : invocation.name();
            return run(program, invocation, caller, agent);
        } catch (InvalidInputException e) {
            complain(name, e, caller);
            return Invocation.runsPrograms(name) && !e.isRefusal() ? USAGE_ERROR : refusalCode(name, e, caller);
        } catch (CallException e) {
            // JupyterHub takes a failed squeue to mean that the job is gone, unless the error starts with these words.
            boolean mayPass = name.equals("squeue") && e.kind() == CallException.Kind.UNAVAILABLE;
            complain(mayPass ? "slurm_load_jobs error" : name, e, caller);
            return refusalCode(name, e, caller);
        } catch (IOException e) {
            complain(name, e, caller);
            return refusalCode(name, e, caller);
        } finally {
            caller.out().flush();
            caller.err().flush();
        }
    }

    private static int run(String program, Invocation invocation, Caller caller, @Nullable Gateway agent)
            throws IOException, InterruptedException {
        List<String> args = invocation.args();
        if (args.stream().anyMatch(word -> word.contains("\uFFFD"))) {
            throw new InvalidInputException("an argument is not UTF-8; pass such text in a script or a variable");
        }
        if (invocation.name().isEmpty()
                ? args.equals(List.of("--version")) || args.equals(List.of("-V"))
                : invocation.name().equals("version")) {
            caller.out().println(Version.ofKarve());
            return 0;
        }
        if (invocation.name().isEmpty() || invocation.name().equals("help")) {
            boolean asked = args.isEmpty() || args.contains("--help") || args.contains("-h");
            (asked ? caller.out() : caller.err()).print(Commands.help());
            return asked ? 0 : 1;
        }
        Command command = Commands.named(invocation.name()).create(program);
        if (agent != null && invocation.kube() == null) {
            return command.run(args, caller, agent);
        }
        caller.needOwnProcess();
        Optional<Path> socket = invocation.kube() == null ? socket(caller.environment()) : Optional.empty();
        if (socket.isEmpty()) {
            Warmup.curve();
            Warmup.jackson(Codec::json);
            try (var gateway = new KubeGateway(
                    Objects.requireNonNullElse(invocation.kube(), KubeChoice.CURRENT), caller.environment())) {
                return command.run(args, caller, gateway);
            }
        }
        Warmup.jackson(Codec::binary, JobView.class);
        try (var gateway = new SocketGateway(socket.get())) {
            return command.run(args, caller, gateway);
        }
    }

    /** So that a script can tell a job that never ran from one that failed, sbatch, srun and salloc let it choose. */
    private static int refusalCode(String name, Exception problem, Caller caller) {
        boolean wasBusy = String.valueOf(problem.getMessage()).endsWith(Tenancy.BUSY);
        return caller.environment()
                .get(wasBusy ? "SLURM_EXIT_IMMEDIATE" : "SLURM_EXIT_ERROR")
                .filter(code -> Invocation.runsPrograms(name) && code.matches("[1-9]\\d{0,2}"))
                .map(Integer::valueOf)
                .orElse(1);
    }

    private static Optional<Path> socket(Environment environment) {
        // A socket that was named is waited for, since it is missing while its agent restarts.
        Optional<String> named = environment.nonEmpty("KARVE_SOCKET");
        Path socket = Path.of(named.orElse(DEFAULT_SOCKET));
        return named.isPresent() || Files.exists(socket) ? Optional.of(socket) : Optional.empty();
    }

    private static void complain(String name, Exception problem, Caller caller) {
        Command.complain(name, String.valueOf(problem.getMessage()), caller);
    }
}
