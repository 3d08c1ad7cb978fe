package io.karve.node.agent.host;

import io.karve.node.keeper.inspection.InstalledSlurm;
import io.karve.protocol.keeper.HostCall;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Puts the commands where login shells find them, by way of one link that follows upgrades. */
public final class CommandLinks {
    private static final System.Logger LOG = System.getLogger(CommandLinks.class.getName());

    /** A scheduler that a site may still be running, and the names that are then left to it. */
    private record Rival(String name, String submit, String names) {}

    private static final List<Rival> RIVALS = List.of(
            new Rival("Slurm", "sbatch", "(?!karve$|kubectl-).*"),
            new Rival("PBS or Grid Engine", "qsub", "q.*|pbs.*"),
            new Rival("LSF", "bsub", "b.*|ls.*"));

    private final HostAccess host;
    private final Path commands;
    private final Path current;
    private final Path linkDir;
    private volatile List<HostCall.Finding> findings = List.of();

    public CommandLinks(HostAccess host, Path commands, Path stateDir, Path linkDir) {
        this.host = host;
        this.commands = commands;
        this.linkDir = linkDir;
        current = stateDir.resolve("commands");
    }

    public void install() {
        try {
            findings = host.call(this::link);
        } catch (IOException e) {
            findings = List.of(new HostCall.Finding(
                    "the commands cannot be linked in " + linkDir + ": " + e,
                    "give the agent a folder that it may write as KARVE_LINK_DIR, and put that on people's PATH"));
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "leaving the commands' links to the next agent");
        }
        findings.forEach(finding -> LOG.log(Level.WARNING, finding.problem()));
    }

    /** What kept commands from being linked. */
    public List<HostCall.Finding> findings() {
        return findings;
    }

    private List<HostCall.Finding> link() throws IOException, InterruptedException {
        Folders.link(current, commands);
        Files.createDirectories(linkDir);
        Set<Path> wanted =
                Folders.list(commands).stream().map(Path::getFileName).collect(Collectors.toCollection(TreeSet::new));
        var found = new ArrayList<HostCall.Finding>();
        for (Rival rival : RIVALS) {
            for (Path submit : InstalledSlurm.find(rival.submit(), linkDir).stream()
                    .limit(1)
                    .toList()) {
                wanted.removeIf(name -> name.toString().matches(rival.names()));
                found.add(new HostCall.Finding(
                        rival.name() + " is installed (" + submit + "), so in login shells " + rival.submit()
                                + " and the rest are not Karve's",
                        "type karve " + rival.submit() + ", or put " + current + " first on PATH; or remove "
                                + rival.name() + " and restart the agent"));
            }
        }
        for (Path link : Folders.list(linkDir)) {
            if (isOurs(link) && !wanted.contains(link.getFileName())) {
                Files.delete(link);
            }
        }

        for (Path name : wanted) {
            Path link = linkDir.resolve(name);
            if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(link, current.resolve(name));
            } else if (!isOurs(link)) {
                found.add(new HostCall.Finding(
                        link + " was not made by the agent, so it does not follow upgrades",
                        "remove it and restart the agent"));
            }
        }
        return found;
    }

    private boolean isOurs(Path link) {
        return Folders.target(link).filter(target -> target.startsWith(current)).isPresent();
    }
}
