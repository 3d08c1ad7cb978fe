package io.karve.cli.slurmconf;

import io.karve.jobspec.value.Memory;
import java.util.Optional;
import java.util.function.Function;

/** What a NodeName line says of its nodes' hardware. Karve discovers that, so it only shows what Slurm meant by a CPU. */
record Machine(Setting line, long cpus, long cores, int threads, Optional<Memory> memory) {
    private static final Function<String, Integer> COUNT = Values.between(1, 65_535);

    static Machine of(Keys keys, Notes notes) {
        Optional<Setting> stated = keys.take("CPUs", "Procs");
        Optional<Integer> cpus = stated.flatMap(setting -> notes.parse(setting, COUNT));
        long boards = keys.read(COUNT, "Boards").orElse(1);
        Optional<Long> byBoard = keys.read(COUNT, "SocketsPerBoard").map(each -> each * boards);
        Optional<Setting> inAll = keys.take("Sockets");
        Optional<Long> given =
                inAll.flatMap(setting -> notes.parse(setting, COUNT)).map(Long::valueOf);
        if (byBoard.isPresent() && given.isPresent() && !byBoard.equals(given)) {
            notes.contradiction(inAll.orElseThrow(), "Boards times SocketsPerBoard, which is " + byBoard.get());
        }
        int perSocket = keys.read(COUNT, "CoresPerSocket").orElse(1);
        int threads = keys.read(Values.between(1, 256), "ThreadsPerCore").orElse(1);
        long sockets = byBoard.or(() -> given).orElse(Math.max(boards, cpus.orElse(0) / ((long) perSocket * threads)));
        long cores = sockets * perSocket;
        long counted = cpus.map(Long::valueOf).orElse(cores * threads);
        if (counted != cores * threads && counted != cores && counted != sockets) {
            notes.contradiction(
                    stated.orElseThrow(),
                    "the " + cores + " cores and " + cores * threads + " threads of " + keys.head()
                            + "; Karve counts what it finds");
            counted = cores * threads;
        }
        return new Machine(keys.head(), counted, cores, threads, keys.read(Values::memory, "RealMemory"));
    }

    boolean countsThreads() {
        return cpus > cores;
    }
}
