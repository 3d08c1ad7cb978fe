package io.karve.node.energy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The energy that a host's processors and memory have used, as one count that never wraps. Any thread may call. */
public final class Rapl {
    /** AMD's have this name too. Those named intel-rapl-mmio are the same packages again. */
    private static final Pattern ZONE = Pattern.compile("intel-rapl(:\\d+){1,2}");
    /** A package has its cores and uncore in it but not its memory, and psys has all of them. */
    private static final Pattern COUNTED = Pattern.compile("package-.*|dram");
    /** The quickest counters wrap in two minutes. */
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(20);
    /** The hardware counts once a millisecond. */
    private static final long FRESH_NANOS = 2_000_000;

    private static final class Zone {
        final Path counter;
        final long range;
        long last;

        Zone(Path folder) throws IOException {
            counter = folder.resolve("energy_uj");
            range = number(folder.resolve("max_energy_range_uj"));
            last = number(counter);
        }
    }

    private final List<Zone> zones;
    private long microjoules;
    private long readAt = System.nanoTime();

    private Rapl(List<Zone> zones) {
        this.zones = zones;
    }

    /** Of the host whose /sys is beneath the root. It has no count unless all zones can be read, which takes root. */
    public static Rapl of(Path root) {
        var zones = new ArrayList<Zone>();
        try (Stream<Path> folders = Files.list(root.resolve("sys/class/powercap"))) {
            for (Path folder : folders.toList()) {
                if (ZONE.matcher(String.valueOf(folder.getFileName())).matches()
                        && COUNTED.matcher(
                                        Files.readString(folder.resolve("name")).strip())
                                .matches()) {
                    zones.add(new Zone(folder));
                }
            }
        } catch (IOException _) {
            zones.clear();
        }
        return new Rapl(zones);
    }

    /** For a reader that may not look for minutes: a wrap that nobody saw would be lost. */
    public Rapl watched() {
        if (!zones.isEmpty()) {
            Thread.ofVirtual().name("rapl").start(() -> {
                while (true) {
                    LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
                    var _ = microjoules();
                }
            });
        }
        return this;
    }

    /** Stands still where nothing is counted. So does a virtual machine's counter, and no real one. */
    public synchronized long microjoules() {
        if (zones.isEmpty() || System.nanoTime() - readAt < FRESH_NANOS) {
            return microjoules;
        }
        for (Zone zone : zones) {
            try {
                long now = number(zone.counter);
                microjoules += now - zone.last + (now < zone.last ? zone.range : 0);
                zone.last = now;
            } catch (IOException _) {
                // As while a package is offline. The next reading has what this one missed.
            }
        }
        readAt = System.nanoTime();
        return microjoules;
    }

    private static long number(Path file) throws IOException {
        try {
            return Long.parseLong(Files.readString(file).strip());
        } catch (NumberFormatException e) {
            throw new IOException(file + " has no number", e);
        }
    }
}
