package io.karve.cli.slurmconf;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.manifest.Manifest;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Whatever a site's files say, what comes of them is YAML. These inputs are also where ./dev accept fuzz starts from. */
class SlurmConfFuzzTest {
    private static final String SITE = """
            ClusterName=lab
            GresTypes=gpu
            TopologyPlugin=topology/tree
            PriorityType=priority/multifactor
            PreemptType=preempt/qos
            NodeName=n[1-4] CPUs=8 Gres=gpu:v100:2
            PartitionName=main Nodes=ALL Default=YES QOS=long
            """;

    private record InMemory(Map<String, Bytes> files) implements ConfFiles {
        @Override
        public byte[] read(String path, int limit) {
            if (!files.containsKey(path)) {
                throw new InvalidInputException(path + " is not there");
            }
            return files.get(path).array();
        }

        @Override
        public List<String> list(String folder) {
            return folder.isEmpty() ? List.copyOf(files.keySet()) : List.of();
        }
    }

    private static void imports(String name, Bytes text) throws IOException {
        var files = new TreeMap<>(Map.of("slurm.conf", Bytes.of(SITE), "more.conf", Bytes.of("NodeName=m1\n")));
        files.put(name, text);
        Optional<String> given = Optional.of(name);
        SlurmSite site = SlurmSite.read(
                new InMemory(files), "slurm.conf", given.filter("dump"::equals), given.filter("qos"::equals));
        for (Manifest resource : site.resources()) {
            assertThat(new Load(LoadSettings.builder()
                                    .setCodePointLimit(Integer.MAX_VALUE)
                                    .build())
                            .loadFromString(resource.yaml()))
                    .isInstanceOf(Map.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
                Include more*.conf
                NodeName=DEFAULT Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 \\
                 RealMemory=1000 # c
                NodeName=n[1-4] Procs=2 Feature=ib,zen Weight=5 Gres=gpu:v100:2,scratch:1G State=DRAIN Reason="a b"
                NodeSet=fast Feature=ib
                DownNodes=n2
                """, """
                NodeName=n[1-2] CPUs=4
                PartitionName=a Nodes=ALL MaxTime=1-0 DefMemPerCPU=100 AllowGroups=x,y PriorityTier=2 OverSubscribe=FORCE:2 TRESBillingWeights=CPU=1.5,Mem=0.25G,GRES/gpu=2 PreemptMode=REQUEUE MaxNodes=2
                """, """
                ClusterName=a
                Licenses=ansys:4,m
                PriorityType=priority/multifactor
                PriorityWeightAge=10
                PriorityDecayHalfLife=7-0
                PreemptType=preempt/partition_prio
                SchedulerParameters=bf_window=60,defer
                KillWait=30
                Prolog=/a
                """})
    void slurmConf(Bytes text) throws IOException {
        imports("slurm.conf", text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "AutoDetect=nvml\nNodeName=n[1-2] Name=gpu Type=v100 File=/dev/nvidia[0-1] Cores=0-3\nName=scratch Count=1G Flags=CountOnly\n"
            })
    void gresConf(Bytes text) throws IOException {
        imports("gres.conf", text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SwitchName=s1 Nodes=n[1-2]\nSwitchName=s2 Nodes=n3,n4 LinkSpeed=1\nSwitchName=top Switches=s[1-2]\n"
            })
    void topologyConf(Bytes text) throws IOException {
        imports("topology.conf", text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
                Cluster - 'lab':Fairshare=1:QOS='normal'
                Parent - 'root'
                Account - 'a':Description='x: y':GrpTRES=cpu=20,gres/gpu=1:GrpWall=9
                Parent - 'a'
                User - 'ada':Partition='main':DefaultAccount='a':Coordinator='a':MaxJobs=3:QOS='-long,+b'
                """})
    void dump(Bytes text) throws IOException {
        imports("dump", text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name|Priority|GraceTime|Preempt|Flags|UsageFactor|MaxWall|MaxTRESPU\nlong|10|00:01:00|low|DenyOnLimit|0.5|7-00:00:00|cpu=64,mem=1G\nlow|0||||||\n"
            })
    void qos(Bytes text) throws IOException {
        imports("qos", text);
    }
}
