package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.cli.manifest.Manifest;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A Slurm site as Karve's resources.
 *
 * @param nodes all that Slurm has, by the names that Kubernetes must have for them
 * @param notes what did not carry over as it is, the gravest first, each with its file and line
 * @param counts how many notes of each kind there are
 */
public record SlurmSite(List<Manifest> resources, HostList nodes, List<String> notes, String counts) {
    /** Takes gres.conf and topology.conf from beside slurm.conf. Text that Slurm could not read either is refused. */
    public static SlurmSite read(ConfFiles files, String slurmConf, Optional<String> dump, Optional<String> qosTable)
            throws IOException {
        try {
            return read(new Sources(files), slurmConf, dump, qosTable, new Notes());
        } catch (Notes.TooLarge | InvalidInputException e) {
            throw new InvalidInputException(Controls.masked(String.valueOf(e.getMessage())));
        }
    }

    private static SlurmSite read(
            Sources sources, String path, Optional<String> dump, Optional<String> qosTable, Notes notes)
            throws IOException {
        var text = new ConfText(sources, notes);
        Conf conf = Conf.of(path, text.read(path), notes);
        List<List<Setting>> gres = readIf(sources.beside(path, "gres.conf"), text);
        List<List<Setting>> topology = readIf(sources.beside(path, "topology.conf"), text);
        List<Keys> dumped = dump.isEmpty() ? List.of() : DumpText.dump(dump.get(), sources, notes);
        var qosLines = new ArrayList<>(
                qosTable.isEmpty() ? List.<Keys>of() : DumpText.qosTable(qosTable.get(), sources, notes));
        Predicate<Keys> isQos = line -> line.head().lowerKey().equals("qos");
        dumped.stream().filter(isQos).forEach(qosLines::add);

        var cluster = new Fields();
        new SiteSettings(conf.cluster(), cluster, notes).carry();
        var nodes = new Nodes(conf, notes);
        new Gres(nodes, notes).carry(conf.cluster(), gres);
        new SwitchTree(nodes, notes).carry(conf.cluster(), topology, cluster);
        var rules = new Rules(notes);
        rules.ofCluster(conf.cluster());
        var partitions = new Partitions(conf, nodes, rules, notes);
        var qos = new QosList(qosLines, notes);
        var accounts = new Associations(dumped.stream().filter(isQos.negate()).toList(), conf.cluster(), qos, notes);
        accounts.carry(conf, cluster);
        partitions.all().forEach(qos::lend);
        new PowerSaving(conf.cluster(), cluster, notes).carry(nodes, partitions.all());
        new Ordering(conf, notes).carry(cluster, partitions.all(), qos.priorities());
        new Preempting(conf.cluster(), notes).carry(partitions.all(), qos);
        rules.carry(cluster);
        new Leftovers(notes).explain();

        List<Manifest> resources = Stream.of(
                        Stream.of(new Manifest("Cluster", "karve", cluster)),
                        partitions.manifests(),
                        qos.manifests(),
                        accounts.manifests(),
                        nodes.manifests())
                .flatMap(some -> some)
                .toList();
        return new SlurmSite(resources, nodes.listOf(nodes.all()), notes.lines(), notes.counts());
    }

    private static List<List<Setting>> readIf(Optional<String> path, ConfText text) throws IOException {
        return path.isEmpty() ? List.of() : text.read(path.get());
    }
}
