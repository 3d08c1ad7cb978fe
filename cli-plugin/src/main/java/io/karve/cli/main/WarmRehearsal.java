package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.warm.Server;
import io.karve.protocol.link.CallException;
import io.karve.protocol.warm.WarmCall;
import io.karve.protocol.warm.WarmFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Has the busiest commands compiled before users call them: real launchers, a server of their own, canned replies. */
final class WarmRehearsal {
    private static final String SCRIPT = """
            printf '#!/bin/sh\\n#SBATCH -n 1 -t 5 --mem=1G\\ntrue\\n' >job.sh
            for name in {1..100}; do export "VARIABLE_$name=$PWD"; done
            sacct; scancel 1; scontrol show job 1; sbatch --parsable --wrap true
            scontrol show node; karve explain 1; karve logs 1; srun true
            for _ in {1..12}; do sbatch job.sh; squeue; sinfo; SLURM_JOB_ID=1 srun true; done
            """;

    private WarmRehearsal() {}

    static void perform(Path home, Path commands) throws IOException, InterruptedException {
        Path stage = home.resolve("r");
        Rehearsal.remove(stage);
        // Its path is short, as a socket's must be.
        Path socket = stage.resolve("s");
        var folder = WarmFolder.beside(socket);
        Files.createDirectories(folder.keys());
        try (var _ = Rehearsal.agent(socket, Long.BYTES, new CannedReplies());
                var server = new Server(Main::run, socket, key -> publish(folder, key))) {
            Files.writeString(folder.port(), server.port() + "\n");
            var shell = new ProcessBuilder("/bin/bash", "-ec", SCRIPT)
                    .directory(stage.toFile())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectInput(new File("/dev/null"));
            shell.environment().put("PATH", commands.toString());
            shell.environment().put("KARVE_SOCKET", socket.toString());
            Process run = shell.start();
            String complaints = new String(run.getErrorStream().readAllBytes(), UTF_8);
            if (run.waitFor() != 0) {
                throw new IOException(complaints);
            }
        } finally {
            Rehearsal.remove(stage);
        }
    }

    static void publish(WarmFolder folder, WarmCall.PublishKey key) {
        try {
            Path draft = Files.writeString(Files.createTempFile(folder.path(), ".", ""), key.key());
            Files.move(draft, folder.keys().resolve(Long.toString(key.uid())), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new CallException(CallException.Kind.INTERNAL, e.toString());
        }
    }
}
