package io.karve.node.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.node.keeper.KeeperCommand;
import io.karve.node.keeper.linux.ThisProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The keeper that this agent wants new jobs to go to.
 *
 * @param programs the release's folder; absent in a lab, whose one keeper has the agent's own class path
 * @param variables all that the keeper gets, but for its folder
 */
public record Release(Path stateDir, @Nullable Path programs, Map<String, String> variables) {
    static final String PROGRAMS_LINK = "programs";

    public Path keeperFolder() {
        return programs == null ? stateDir : keepers().resolve(tag());
    }

    /** Those of other releases or settings, whose keepers may still have jobs. */
    public List<Path> earlierFolders() throws IOException {
        return Folders.list(keepers()).stream()
                .filter(folder -> Files.isDirectory(folder) && !folder.equals(keeperFolder()))
                .toList();
    }

    List<String> keeperCommand() {
        return programs == null
                ? KeeperCommand.words()
                : KeeperCommand.words(programs.resolve("runtime"), programs + "/node/*");
    }

    /** Makes the folder if it is this release's, and gives the variables for its keeper. */
    Map<String, String> prepare(Path folder) throws IOException {
        var all = new TreeMap<>(variables);
        all.put("KARVE_STATE_DIR", folder.toString());
        if (programs != null) {
            all.put("KARVE_CGROUP", variables.getOrDefault("KARVE_CGROUP", "karve") + "-" + folder.getFileName());
            Files.createDirectories(folder);
            ThisProcess.letUsersThrough(stateDir);
            ThisProcess.letUsersThrough(keepers());
            if (folder.equals(keeperFolder())) {
                Folders.link(folder.resolve(PROGRAMS_LINK), programs);
            }
        }
        return all;
    }

    private Path keepers() {
        return stateDir.resolve("keepers");
    }

    /** Short, since a socket's path is. */
    private String tag() {
        var sum = new CRC32();
        sum.update((programs + " " + new TreeMap<>(variables)).getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }
}
