package io.karve.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A lab started by {@code ./dev up}, and shells in it. Under root it lives in a private mount namespace with two more
 * users. It is taken down when this JVM ends, however that happens.
 */
public final class TestLab implements AutoCloseable {
    public static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));

    /** Has the further group "physics". */
    public static final String USER = "ktest1";

    public static final String OTHER_USER = "ktest2";

    private static TestLab shared;
    private static Ran sharedUp;

    private final Path dir;
    private final List<String> namespaces;
    private final Process holder;

    private TestLab(String... namespaces) throws IOException {
        this.namespaces = List.of(namespaces);
        dir = Files.createTempDirectory(Path.of("/tmp"), "karve-test-");
        var command = withNamespaces("unshare");
        command.addAll(
                List.of(Layout.checkout().resolve("e2e/scripts/test-host").toString(), dir.toString()));
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("KARVE_BUILT", "1");
        holder = builder.start();
        assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("ready");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** A host with no lab on it yet. */
    public static TestLab empty() {
        return in("--mount");
    }

    /** The same with a network that has only loopback, for programs that listen on every address. It needs root. */
    public static TestLab offline() {
        return in("--mount", "--net");
    }

    private static TestLab in(String... namespaces) {
        try {
            return new TestLab(namespaces);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Four nodes of 8 cores and 2 GPUs, which tests share in turn. Its kill grace is 3 s. */
    public static synchronized TestLab shared() {
        if (shared == null) {
            shared = empty();
            sharedUp = shared.dev("up --nodes 4 --cores 8 --gpus 2");
            sharedUp.orFail();
            shared.shell().configure("{timeouts: {killGraceSeconds: 3}}");
        }
        sharedUp.orFail();
        return shared;
    }

    public Path labDir() {
        return dir.resolve("lab");
    }

    public Ran dev(String words) {
        return run(Layout.checkout(), List.of("bash", "-c", "KARVE_BUILT=1 ./dev " + words + " --dir " + labDir()));
    }

    /** The admin's shell, in a new folder that everyone may enter. */
    public Shell shell() {
        return shell(System.getProperty("user.name"));
    }

    /** A user's shell, in a new folder of theirs that everyone may enter. */
    public Shell shell(String user) {
        String folder = run(
                        dir,
                        List.of("sh", "-ec", "d=$(mktemp -d work/XXXXXX); chmod 755 $d; chown $0 $d; echo $d", user))
                .orFail();
        return new Shell(this, user, dir.resolve(folder));
    }

    Path home(String user) {
        return dir.resolve("home").resolve(user);
    }

    Ran run(Path folder, List<String> command) {
        var builder = new ProcessBuilder(withNamespaces("nsenter", "--target=" + holder.pid()));
        builder.command().addAll(List.of("env", "--chdir=" + folder));
        builder.command().addAll(command);
        try {
            return Ran.of(builder, "");
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private List<String> withNamespaces(String... program) {
        var command = new ArrayList<String>();
        if (AS_ROOT) {
            command.addAll(List.of(program));
            command.addAll(namespaces);
        }
        return command;
    }

    @Override
    public void close() {
        try {
            holder.getOutputStream().close();
            holder.waitFor();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
