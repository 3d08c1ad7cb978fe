package io.karve.node.keeper.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.karve.core.hardware.Share;
import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.node.keeper.linux.Trees;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;

/**
 * Each job's own TMPDIR, in a folder of the site's. The keeper makes it and removes it when it is empty, which takes no
 * process. Only the user looks inside.
 */
public record Scratch(Path parent) {
    /** Names the folder even where the job has changed TMPDIR. */
    public static final String FOLDER = "KARVE_TMPDIR";

    private static final String VARIABLE = "TMPDIR";
    private static final Duration PATIENCE = Duration.ofHours(1);
    private static final int MOST_TRIES = 100;
    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    /** The same on all of a job's nodes, so that sbcast and srun can name files in it. */
    public Path folderOf(Launch launch) {
        Share first = launch.allocation().first();
        var sum = new CRC32();
        sum.update((launch.cluster() + " " + first.node() + " " + first.bootId()).getBytes(UTF_8));
        return parent.resolve("job-" + launch.attempt() + "-" + HexFormat.of().toHexDigits((int) sum.getValue()));
    }

    public Environment variables(Launch launch) {
        String folder = folderOf(launch).toString();
        return Environment.of(Map.of(VARIABLE, folder, FOLDER, folder));
    }

    /** A job's variables for one of its steps, which keeps a TMPDIR that was chosen inside a job. */
    public static Environment forStep(Environment ofJob, Environment exported) {
        boolean chosen = exported.get(FOLDER).isPresent()
                && exported.get(VARIABLE).isPresent()
                && !exported.get(VARIABLE).equals(exported.get(FOLDER));
        return chosen ? ofJob.without(VARIABLE::equals) : ofJob;
    }

    /** Safe to repeat. */
    public CompletableFuture<Path> make(Launch launch) {
        return Waits.onOwnThread(() -> {
            try {
                return make(folderOf(launch), launch.owner());
            } catch (IOException e) {
                String why = e instanceof NoSuchFileException ? "no such folder" : e.toString();
                throw new IOException("cannot make the job's TMPDIR in " + parent + ": " + why, e);
            }
        });
    }

    private Path make(Path folder, Owner user) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return give(Files.createDirectory(folder, OWNER_ONLY), user);
            } catch (FileAlreadyExistsException taken) {
                try {
                    return isOf(user, folder) && isClosed(folder) ? folder : displace(folder, user);
                } catch (IOException changing) {
                    if (tries == MOST_TRIES) {
                        throw changing;
                    }
                }
            }
        }
    }

    /** Another user has guessed the name. What they put there is moved aside, with no moment in which the name is free. */
    private Path displace(Path folder, Owner user) throws IOException {
        Path fresh = give(Files.createTempDirectory(parent, "displaced-", OWNER_ONLY), user);
        try {
            Trees.exchange(fresh, folder);
            return folder;
        } catch (IOException e) {
            Files.delete(fresh);
            throw e;
        }
    }

    private static boolean isOf(Owner user, Path folder) throws IOException {
        Map<String, Object> facts = Files.readAttributes(folder, "unix:uid,isDirectory", NOFOLLOW_LINKS);
        return facts.equals(Map.of("uid", (int) user.uid(), "isDirectory", true));
    }

    /** Anyone may have moved a folder here that its owner left open to all. */
    private static boolean isClosed(Path folder) throws IOException {
        return Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS).equals(OWNER_ONLY.value());
    }

    private static Path give(Path folder, Owner user) throws IOException {
        if (ThisProcess.IS_ROOT) {
            Files.setAttribute(folder, "unix:gid", (int) user.gid(), NOFOLLOW_LINKS);
            Files.setAttribute(folder, "unix:uid", (int) user.uid(), NOFOLLOW_LINKS);
        }
        return folder;
    }

    /** Once no process of the job is left. */
    public CompletableFuture<Boolean> remove(Launch launch) {
        Path folder = folderOf(launch);
        return Waits.onOwnThread(() -> {
            try {
                return Files.deleteIfExists(folder);
            } catch (DirectoryNotEmptyException e) {
                // In another's folder, links could be changed under the user's hands.
                if (isOf(launch.owner(), folder)) {
                    empty(folder, launch.owner());
                }
                return Files.deleteIfExists(folder);
            }
        });
    }

    /** Build tools leave folders that not even their owner may write. */
    private static void empty(Path folder, Owner user) throws IOException {
        var script = ShellScript.as(user)
                .line("exec >/dev/null 2>&1; folder=%s", folder.toString())
                .line("nice rm -rf --one-file-system \"$folder\" && exit")
                .line("find \"$folder\" -xdev -type d ! -perm -700 -exec chmod u+rwx {} \\;")
                .line("exec nice rm -rf --one-file-system \"$folder\"");
        var _ = Errand.run(Place.BESIDE_KEEPER, script, PATIENCE, "removing " + folder);
    }
}
