package io.karve.cli.main;

import io.karve.jobspec.value.Environment;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The runs that the AOT caches are recorded from: real commands against canned replies, over a real socket or real TLS. It
 * is in the program's jar because a cache fits only the class path that made it.
 */
public final class Rehearsal {
    private static final List<String> BY_EITHER_WAY = List.of(
            "sbatch --parsable --wrap true",
            "squeue",
            "squeue -l -t all -u user -j 1",
            "squeue --me --start -O name,minmemory,tres,endtime",
            "sinfo",
            "scancel 1",
            "sacct",
            "sacct -XP -s CD -S now-1days -o jobid,state,start,elapsed,nodelist",
            "sinfo -Nl -t idle",
            "sinfo -o %P%C%F%G",
            "scontrol show job 1",
            "scontrol show node",
            "logs 1",
            "explain 1",
            "scontrol show hostnames n[1-2]");

    private Rehearsal() {}

    /** Takes the way in: socket or kubeconfig. */
    public static void main(String[] args) throws IOException, InterruptedException, GeneralSecurityException {
        Path folder = Files.createTempDirectory("karve");
        try {
            Path script = Files.writeString(
                    folder.resolve("job.sh"),
                    "#!/bin/sh\n#SBATCH -N 1 -n 1 --mem=1G -t 5 --gres=gpu:1 -w n[1-2] -o %j.out\ntrue\n");
            var lines = new ArrayList<>(BY_EITHER_WAY);
            lines.addFirst("sbatch --export=ALL --wait " + script);
            if (args[0].equals("socket")) {
                lines.addAll(List.of("srun -n 1 --label true", "srun true", "salloc -N 1 /bin/true"));
                bySocket(lines, folder.resolve("socket"));
            } else {
                try (var server = new CannedApiServer(folder)) {
                    run(lines, List.of("--kubeconfig", server.kubeconfig().toString()), Map.of());
                }
            }
        } finally {
            remove(folder);
        }
    }

    static void remove(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (var files = Files.walk(folder)) {
                for (Path made : files.toList().reversed()) {
                    Files.delete(made);
                }
            }
        }
    }

    /** Answers until it is closed. It skips that many bytes at the start of each connection. */
    static ServerSocketChannel agent(Path socket, int skipped, Receiver replies) throws IOException {
        var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        Thread.ofVirtual().start(() -> {
            try {
                while (server.isOpen()) {
                    var streams = Link.Streams.of(server.accept());
                    streams.in().readNBytes(skipped);
                    Link.open(streams, Link.Limits.UNTRUSTED, replies);
                }
            } catch (IOException e) {
                // The rehearsal is over.
            }
        });
        return server;
    }

    private static void bySocket(List<String> lines, Path socket) throws IOException, InterruptedException {
        try (var _ = agent(socket, 0, new CannedReplies())) {
            run(lines, List.of(), Map.of("KARVE_SOCKET", socket.toString(), "SLURM_JOB_ID", "1"));
            run(List.of("srun --pty true"), List.of(), Map.of("KARVE_SOCKET", socket.toString()));
        }
    }

    private static void run(List<String> lines, List<String> before, Map<String, String> variables)
            throws InterruptedException {
        var caller = new ProcessCaller(Environment.of(variables));
        for (String line : lines) {
            if (Main.run(
                            "karve",
                            Stream.concat(before.stream(), Stream.of(line.split(" ", -1)))
                                    .toList(),
                            caller)
                    != 0) {
                throw new IllegalStateException(line + " failed");
            }
        }
    }
}
