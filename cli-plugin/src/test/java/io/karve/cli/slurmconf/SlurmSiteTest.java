package io.karve.cli.slurmconf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.manifest.Manifest;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class SlurmSiteTest {
    private static final Path SAMPLES = Path.of("src/test/resources/slurm");
    private static final String PLAIN = "NodeName=n[1-4] CPUs=8\nPartitionName=p Nodes=n[1-4] Default=YES\n";

    private final Map<String, String> files = new HashMap<>();

    private SlurmSite read() throws IOException {
        var memory = new ConfFiles() {
            @Override
            public byte[] read(String path, int limit) throws IOException {
                String text = Optional.ofNullable(files.get(path))
                        .orElseThrow(() -> new IOException(path + ": No such file"));
                return text.substring(0, Math.min(limit, text.length())).getBytes(UTF_8);
            }

            @Override
            public List<String> list(String folder) {
                return files.keySet().stream()
                        .filter(path -> path.startsWith(folder))
                        .map(path -> path.substring(folder.length()).split("/", 2)[0])
                        .distinct()
                        .toList();
            }
        };
        return SlurmSite.read(
                memory,
                "slurm.conf",
                Optional.of("accounts.cfg").filter(files::containsKey),
                Optional.of("qos.txt").filter(files::containsKey));
    }

    private SlurmSite read(String conf) throws IOException {
        files.put("slurm.conf", conf);
        return read();
    }

    private SlurmSite sample(String name) throws IOException {
        Path folder = SAMPLES.resolve(name);
        try (var all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file).toString(), Files.readString(file));
            }
        }
        return read();
    }

    private static String part(SlurmSite site, String kind, String name, String... path) {
        Object value = new Load(LoadSettings.builder().build())
                .loadFromString(site.resources().stream()
                        .filter(resource ->
                                resource.kind().equals(kind) && resource.name().equals(name))
                        .findFirst()
                        .orElseThrow()
                        .yaml());
        for (String key : path) {
            value = ((Map<?, ?>) value).get(key);
        }
        return String.valueOf(value);
    }

    private static String spec(SlurmSite site, String kind, String name) {
        return part(site, kind, name, "spec");
    }

    private static String yaml(SlurmSite site) {
        return site.resources().stream().map(Manifest::yaml).collect(Collectors.joining("---\n"));
    }

    @Test
    void procsThatContradictsCpusIsNamedAndCpusCounts() throws IOException {
        SlurmSite site = read(Files.readString(SAMPLES.resolve("five-nodes.conf")));

        assertThat(site.notes())
                .contains("slurm.conf:14: contradiction: Procs=2 contradicts CPUs=144, which is the one that counts");
        assertThat(spec(site, "Partition", "test"))
                .isEqualTo("{default=true, nodes=node[0-4], countThreads=true, defaultMemoryPerCpu=6000M}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "HealthCheckInterval=120 HealthCheckNodeState=ANY,CYCLE | health={intervalSeconds=120, script=/usr/sbin/nhc}",
                "HealthCheckInterval=120 HealthCheckNodeState=IDLE | scripts={bootCheck=/usr/sbin/nhc}",
                "UnkillableStepTimeout=180 | health={unkillableSeconds=180}, scripts={bootCheck=/usr/sbin/nhc}"
            })
    void aHealthCheckRunsAtIntervalsOnlyWhereSlurmRanItBesideJobs(String settings, String expected) throws IOException {
        SlurmSite site = read(PLAIN + "HealthCheckProgram=/usr/sbin/nhc\n" + settings.replace(' ', '\n'));
        assertThat(spec(site, "Cluster", "karve")).contains(expected);
    }

    @Test
    void aLargeSiteKeepsItsNodesPartitionsAndPolicy() throws IOException {
        SlurmSite site = sample("university");

        assertThat(site.resources()).hasSize(291);
        assertThat(site.notes()).noneMatch(note -> note.contains("contradiction") || note.contains("no such key"));
        assertThat(spec(site, "Node", "big-2"))
                .isEqualTo(
                        "{features=[milan, ib, bigmem], reserved={cores=2, memory=4G}, tmpDisk=100G, gres=[{name=scratch, count=3T}]}");
        assertThat(spec(site, "Node", "c203")).contains("drain={reason=fan: ticket #4411}");
        assertThat(spec(site, "Node", "f1")).contains("gres=[{name=fpga, devices=[/dev/fpga0, /dev/fpga1]}]");
        assertThat(part(site, "Node", "c129", "metadata", "labels"))
                .matches(".*level-2=spine, .*level-1=island, .*level-0=leaf2}");
        assertThat(spec(site, "Partition", "scavenger"))
                .contains("nodes=c[001-256],g[01-16]", "priority=1", "preemption={mode=Requeue, graceSeconds=120}");
        assertThat(spec(site, "Partition", "mpi-wide"))
                .contains("slurmName=MPI_Wide", "limits={total={nodes=200}, perUser={nodes=128}}", "priority=2");
        // Slurm's 1000 points for a week of waiting make 10000 of fair-share worth ten weeks.
        assertThat(part(site, "Cluster", "karve", "spec", "priority", "weights"))
                .startsWith("{fairShare=100800, size=5040, runTime=0, qos=202,");
        assertThat(spec(site, "Account", "physics"))
                .contains("description=the dean's own: physics", "total={cores=8000, gpus=32}", "coordinators=[ada]");
    }

    @Test
    void whatARealSlurmDumpedIsCarriedOver() throws IOException {
        SlurmSite site = sample("lab");

        assertThat(spec(site, "Account", "astro-x"))
                .isEqualTo(
                        "{slurmName=astro_x, organization=physics, parent=physics, shares=3, qos=[long, normal, urgent],"
                                + " limits={perUser={runningJobs=10, submittedJobs=100}, perJob={time=2-00:00:00}}, budget={coreHours=500}, users=[{name=ada, shares=5}]}");
        assertThat(spec(site, "Account", "physics")).contains("{name=dee, default=true, qos=[normal]}");
        assertThat(spec(site, "QOS", "urgent"))
                .contains("perAccount={submittedJobs=20}", "priority=100", "preempts=[scav_low]");
        assertThat(spec(site, "QOS", "scav-low")).contains("preemption={mode=Requeue, graceSeconds=60}");
        assertThat(part(site, "Cluster", "karve", "spec", "admins")).isEqualTo("{users=[ada, root]}");
        assertThat(site.notes())
                .anyMatch(note -> note.startsWith("accounts.cfg:4: not carried over: GrpWall=100"))
                .noneMatch(note -> note.contains("no such key"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\ufeffNodeName=n[1-4] CPUs=8\r\n\r\nPartitionName=p Nodes=n[1-4] Default=YES",
                "nodename = n[1-4]\tcpus= 8 # eight\nPARTITIONNAME=\"p\" \\ # goes on\n NODES=n[1-2],\\\nn[3-4] default=yes\n",
                "NodeName=DEFAULT CPUs=8\nNodeName=n[1-4]\nNodeSet=s Nodes=n[1-4]\nPartitionName=default Nodes=s\nPartitionName=p Default=1\n",
                "Include \"parts/*/?.conf\"\n"
            })
    void allSpellingsOfASiteGiveTheSameResources(String conf) throws IOException {
        files.put("parts/a/1.conf", PLAIN.lines().toList().getFirst());
        files.put("parts/b/2.conf", PLAIN.lines().toList().getLast());
        files.put("parts/b/2.conf.old", "rubbish");

        assertThat(yaml(read(conf))).isEqualTo(yaml(read(PLAIN)));
    }

    @Test
    void powerSavingIsCarriedOver() throws IOException {
        SlurmSite site = read(PLAIN + """
                PartitionName=q Nodes=n4 SuspendTime=INFINITE
                SuspendProgram=/sbin/off ResumeProgram=/sbin/on SuspendTime=600 ResumeTimeout=400
                SuspendRate=0 SuspendTimeout=90 SuspendExcNodes=n[1-2]:1 ResumeFailProgram=/sbin/page
                """);

        assertThat(part(site, "Cluster", "karve", "spec", "power"))
                .contains(
                        "down=/sbin/off \"$KARVE_NODE\"",
                        "up=/sbin/on \"$KARVE_NODE\"",
                        "idleSeconds=600",
                        "bootSeconds=400",
                        "wakeTimeoutSeconds=400",
                        "shutdownSeconds=90",
                        "downPerMinute=100000",
                        "upPerMinute=300",
                        "keepNodes=n[1-2]",
                        "keepPartitions=[q]");
        assertThat(String.join("\n", site.notes()))
                .contains("not carried over: ResumeFailProgram", "differs: SuspendExcNodes=n[1-2]:1: all of these");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            KilWait=5                                            | not carried over: KilWait=5: no such key is known
            KillWait=soon                                        | not carried over: KillWait=soon: expected a whole number
            KillWait=1 KillWait=2                                | contradiction: KillWait=1 contradicts KillWait=2
            SuspendProgram=/sbin/off                             | not carried over: SuspendProgram=/sbin/off: there is no ResumeProgram
            AuthType=auth/munge                                  | not needed: AuthType=auth/munge
            NodeName=n4 CPUs=2                                   | contradiction: NodeName=n4 contradicts NodeName=n[1-4] at slurm.conf:1
            NodeName=m CPUs=10 Sockets=2 CoresPerSocket=4        | contradiction: CPUs=10 contradicts the 8 cores
            NodeName=m Gres=fpga:1                               | contradiction: Gres=fpga:1 contradicts GresTypes
            NodeName=DEFAULT RealMemory=5                        | not carried over: RealMemory=5: a DEFAULT holds only for later lines
            PartitionName=q Nodes=n[4-6]                         | contradiction: Nodes=n[4-6] contradicts the NodeName lines, which lack n[5-6]
            PartitionName=q Nodes=n1 MaxTime=10 DefaultTime=20   | contradiction: DefaultTime=20 contradicts MaxTime
            PartitionName=q Nodes=n1 MinNodes=3 MaxNodes=2       | contradiction: MinNodes=3 contradicts
            PartitionName=q Nodes=n1 OverSubscribe=FORCE:4       | not carried over: OverSubscribe=FORCE:4
            PartitionName=q                                      | differs: PartitionName=q: it has no nodes
            PreemptMode=CANCEL                                   | contradiction: PreemptMode=CANCEL contradicts PreemptType
            PriorityType=priority/basic PriorityWeightQOS=5      | contradiction: PriorityWeightQOS=5 contradicts PriorityType
            Include nodes/*.conf                                 | not carried over: Include=nodes/*.conf: no file matches
            """)
    void whatDoesNotCarryOverIsNamedWithItsLine(String line, String note) throws IOException {
        assertThat(read(PLAIN + line).notes()).anyMatch(given -> given.startsWith("slurm.conf:3: " + note));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Include other.conf              | other.conf:1: the files include each other: slurm.conf > other.conf > slurm.conf
            Include gone.conf               | slurm.conf:3: cannot include gone.conf
            KillWait 30                     | slurm.conf:3: expected Key=value at "KillWait 30"
            NodeName=m Reason="open         | slurm.conf:3: expected Key=value
            NodeName=m[1-999999999]         | at most 100000 nodes
            """)
    void textThatSlurmCouldNotReadIsRefused(String line, String complaint) {
        files.put("other.conf", "Include slurm.conf");

        assertThatThrownBy(() -> read(PLAIN + line))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void aShortFileCannotStandForAHugeOne() {
        assertThatThrownBy(() -> read("NodeName=n[1-50000]\n" + "NodeSet=s Nodes=ALL\n".repeat(1000)))
                .hasMessageContaining("at most 50000000 characters");
        assertThatThrownBy(() -> read("#".repeat(17 << 20))).hasMessageContaining("at most 16 MB");
    }

    @Test
    void gresConfThatDisagreesWithTheNodeIsAContradiction() throws IOException {
        files.put("gres.conf", "Name=gpu File=/dev/nvidia[0-2]");

        assertThat(read("GresTypes=gpu\nNodeName=g Gres=gpu:4\n").notes())
                .contains(
                        "slurm.conf:2: contradiction: Gres=gpu:4 contradicts gres.conf:1, by which there are 3 of gpu");
    }

    @Test
    void hugePrioritiesKeepTheirProportionsWhereAWeightWouldRoundToNothing() throws IOException {
        files.put("qos.txt", "Name|Priority\nlow|250000\nhigh|1000000\n");

        SlurmSite site = read(PLAIN + "PriorityWeightAge=1000 PriorityWeightQOS=1000");

        assertThat(part(site, "Cluster", "karve", "spec", "priority", "weights", "qos"))
                .isEqualTo("1");
        assertThat(List.of(spec(site, "QOS", "low"), spec(site, "QOS", "high")))
                .containsExactly("{priority=2520}", "{priority=10080}");
    }

    @Test
    void namesThatKubernetesRefusesBecomeDistinctOnesThatItTakes() throws IOException {
        SlurmSite site = read(
                "NodeName=n\nPartitionName=A_b Nodes=n\nPartitionName=a-b Nodes=n\nPartitionName=A_B Nodes=n\nPartitionName=no Nodes=n");

        assertThat(site.resources().stream().map(Manifest::name))
                .containsExactly("karve", "a-b-2", "a-b", "a-b-3", "no");
        assertThat(yaml(site)).contains("name: \"no\"", "nodes: \"n\"");
    }
}
