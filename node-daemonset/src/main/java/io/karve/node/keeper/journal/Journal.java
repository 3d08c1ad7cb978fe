package io.karve.node.keeper.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.core.job.Attempt;
import io.karve.node.keeper.linux.FullDisk;
import io.karve.protocol.link.Codec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One attempt's file of JSON lines. A line outlives the keeper as soon as it is written. Only the end is forced to
 * disk: whatever else a power cut loses, it also ends the attempt, and voids its share.
 */
public final class Journal {
    // A later format takes another suffix, so that an older keeper leaves its files alone.
    private static final String SUFFIX = ".v1.jsonl";

    /** For the end and some dozen steps, should the disk fill while the attempt runs. */
    private static final int ROOM_AHEAD = 16 << 10;

    /** The codec names the kind of a field, but not of a whole value. */
    record Line(Entry entry) {}

    private final Path file;

    private Journal(Path file) {
        this.file = file;
    }

    public static Journal of(Path folder, Attempt attempt) {
        return new Journal(folder.resolve(attempt + SUFFIX));
    }

    /** Makes the folder, which only the keeper may enter, and lists what it holds. */
    public static List<Journal> allIn(Path folder) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PosixFilePermissions.fromString("rwx------"));
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(SUFFIX))
                    .map(Journal::new)
                    .toList();
        }
    }

    public synchronized void write(Entry entry) throws IOException {
        // The line end comes first, so that a line cut short by a full disk does not spoil the next.
        var line = new ByteArrayOutputStream();
        line.write('\n');
        line.write(Codec.json().encode(new Line(entry)));
        Files.write(file, line.toByteArray(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (entry instanceof Entry.Held || entry instanceof Entry.StepEnded) {
            FullDisk.reserve(file, ROOM_AHEAD);
        }
    }

    /** For what has happened already, and must be reported even if the disk is full. */
    public void note(Entry entry) {
        try {
            write(entry);
        } catch (IOException e) {
            warn("cannot write to " + file + ": " + e);
        }
    }

    /** Leaves out a line that was cut short. */
    public List<Entry> read() throws IOException {
        var entries = new ArrayList<Entry>();
        for (String line : Files.readAllLines(file, ISO_8859_1)) {
            try {
                if (!line.isEmpty()) {
                    entries.add(Codec.json()
                            .decode(line.getBytes(ISO_8859_1), Line.class)
                            .entry());
                }
            } catch (IOException e) {
                warn("skipping a damaged line of " + file);
            }
        }
        return entries;
    }

    public void force() throws IOException {
        for (Path path : List.of(file, file.resolveSibling("."))) {
            try (var channel = FileChannel.open(path)) {
                channel.force(true);
            }
        }
    }

    public void delete() throws IOException {
        Files.deleteIfExists(file);
    }

    private static void warn(String message) {
        System.getLogger(Journal.class.getName()).log(Level.WARNING, message);
    }
}
