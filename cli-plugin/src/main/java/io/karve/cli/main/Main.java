package io.karve.cli.main;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Version;
import io.karve.cli.gateway.KubeChoice;
import io.karve.cli.gateway.KubeGateway;
import io.karve.cli.gateway.SocketGateway;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one command in this JVM. */
public final class Main {
    private static final String DEFAULT_SOCKET = "/run/karve/agent.sock";
    private static final int USAGE_ERROR = 255;

    private Main() {}

    /** The launcher passes a file with the caller's environment, the name it was called by, and the caller's words. */
    public static void main(String[] args) throws IOException, InterruptedException {
        var caller = new ProcessCaller(Environment.fromBytes(Files.readAllBytes(Path.of(args[0]))));
        int code = run(args[1], List.of(args).subList(2, args.length), caller);
        if (code != 0) {
            ProcessExit.now(code);
        }
    }

    static int run(String program, List<String> words, Caller caller) throws InterruptedException {
        String name = program;
        try {
            var invocation = Invocation.of(program, words);
            name = invocation.name().isEmpty() ? "karve" : invocation.name();
            return run(invocation, caller);
        } catch (InvalidInputException e) {
            complain(name, e, caller);
            return Invocation.runsPrograms(name) ? USAGE_ERROR : 1;
        } catch (CallException | IOException e) {
            complain(name, e, caller);
            return 1;
        } finally {
            caller.out().flush();
            caller.err().flush();
        }
    }

    private static int run(Invocation invocation, Caller caller) throws IOException, InterruptedException {
        List<String> args = invocation.args();
        if (args.stream().anyMatch(word -> word.contains("\uFFFD"))) {
            throw new InvalidInputException("an argument is not UTF-8; pass such text in a script or a variable");
        }
        if (args.equals(List.of("--version")) || args.equals(List.of("-V"))) {
            caller.out().println(invocation.name().isEmpty() ? Version.ofKarve() : Version.OF_SLURM);
            return 0;
        }
        if (invocation.name().isEmpty() || invocation.name().equals("help")) {
            boolean asked = args.isEmpty() || args.contains("--help") || args.contains("-h");
            (asked ? caller.out() : caller.err()).print(Commands.HELP);
            return asked ? 0 : 1;
        }
        return Commands.named(invocation.name()).run(args, caller, gateway(invocation.kube(), caller.environment()));
    }

    private static Gateway gateway(@Nullable KubeChoice kube, Environment environment) {
        if (kube != null) {
            return new KubeGateway(kube);
        }
        // A socket that was named is waited for, since it is missing while its agent restarts.
        Optional<String> named = environment.get("KARVE_SOCKET").filter(path -> !path.isEmpty());
        Path socket = Path.of(named.orElse(DEFAULT_SOCKET));
        return named.isPresent() || Files.exists(socket)
                ? new SocketGateway(socket)
                : new KubeGateway(KubeChoice.CURRENT);
    }

    private static void complain(String name, Exception problem, Caller caller) {
        // A message may quote a script or a job's name, whose escapes must not reach the terminal.
        String line = name + ": " + problem.getMessage();
        caller.out().flush();
        caller.err().println(line.replaceAll("[\\p{Cc}&&[^\n]]", "?"));
    }
}
