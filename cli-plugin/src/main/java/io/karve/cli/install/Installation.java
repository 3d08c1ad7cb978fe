package io.karve.cli.install;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.cli.command.RetryKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The links and files of one run, and the files that stood in their way. */
final class Installation {
    private static final String LAUNCHER = "kubectl-karve";

    private final Path bin;
    private final Path target;
    private final List<Path> wayToProgram = new ArrayList<>();
    private final List<Path> kept = new ArrayList<>();

    Installation(Path calledAs, Path bin) throws IOException {
        // Links lead to the first launcher on the way, not the last: krew's own link outlives an upgrade, and its
        // target does not.
        Path hop = calledAs;
        while (!hop.endsWith(LAUNCHER) && Files.isSymbolicLink(hop)) {
            hop = follow(hop);
        }
        this.bin = Files.createDirectories(bin).toRealPath();
        target = this.bin.equals(place(hop).getParent()) ? hop.getFileName() : hop;
        wayToProgram.add(place(hop));
        while (Files.isSymbolicLink(hop)) {
            hop = follow(hop);
            wayToProgram.add(place(hop));
        }
    }

    /** Returns whether the name now leads to this program. */
    boolean link(String name) throws IOException {
        Path link = bin.resolve(name);
        if (wayToProgram.contains(link)) {
            return true;
        }
        if (Files.exists(link, LinkOption.NOFOLLOW_LINKS)
                && !(Files.isSymbolicLink(link) && follow(link).endsWith(LAUNCHER))) {
            kept.add(link);
            return false;
        }
        // In one step, since someone may be starting the command.
        Path draft = Files.createSymbolicLink(bin.resolve("." + name + "." + RetryKey.next()), target);
        Files.move(draft, link, StandardCopyOption.ATOMIC_MOVE);
        return true;
    }

    void write(Path file, String completion) throws IOException {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                && !(Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                        && Files.readString(file, ISO_8859_1).contains(Completion.MARK))) {
            kept.add(file);
            return;
        }
        Files.createDirectories(file.getParent());
        Files.writeString(file, completion);
    }

    List<Path> kept() {
        return kept;
    }

    private static Path follow(Path link) throws IOException {
        return link.resolveSibling(Files.readSymbolicLink(link));
    }

    /** Where the file or link itself is, whatever links its folder was reached by. */
    private static Path place(Path file) throws IOException {
        return Objects.requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
    }
}
