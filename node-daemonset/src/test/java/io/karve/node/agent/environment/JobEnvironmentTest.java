package io.karve.node.agent.environment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.node.agent.held.HeldJob;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobEnvironmentTest {
    private static final List<Hardware.Gpu> GPUS = IntStream.range(0, 4)
            .mapToObj(minor -> new Hardware.Gpu("t4", 0, "/dev/nvidia" + minor))
            .toList();
    private static final Attempt ATTEMPT = new Attempt(new JobId(42), 1);
    private static final Environment PARENTS = Environment.of(Map.of(
            "SLURM_NTASKS",
            "64",
            "SLURM_CPUS_PER_TASK",
            "9",
            "SLURM_MEM_PER_CPU",
            "77",
            "SLURM_STEP_ID",
            "3",
            "SLURM_ARRAY_TASK_ID",
            "5",
            "SLURM_JOB_GPUS",
            "1",
            "CUDA_VISIBLE_DEVICES",
            "1",
            "SLURM_TIME_FORMAT",
            "relative",
            "KARVE_SOCKET",
            "/elsewhere",
            "SCRATCH",
            "/mine"));

    private final JobEnvironment environment = new JobEnvironment(
            () -> new Hardware(List.of(), Memory.NONE, GPUS),
            Path.of("/run/karve/agent.sock"),
            Environment.of(Map.of("SCRATCH", "/site")));

    /** Two tasks on four CPUs of each of two nodes. */
    private static HeldJob job(String node, Map<String, String> options, String gpus, boolean enforced) {
        var allocation = new Allocation(Stream.of("n1", "n2")
                .map(name ->
                        new Share(name, "boot", IndexSet.parse("0-3"), 4, new Memory(1024), IndexSet.parse(gpus), 2))
                .toList());
        var launch = new Launch(
                ATTEMPT,
                new Owner("ada", 1000, 100, "users"),
                "sum",
                "main",
                "lab",
                options,
                allocation,
                Map.of(),
                TimeLimit.UNLIMITED,
                Duration.ZERO,
                10,
                0,
                new JobFiles("/", "", "", "", false),
                "login",
                "/home/ada",
                List.of());
        return new HeldJob(launch, allocation.on(node).orElseThrow(), enforced);
    }

    private static List<String> lines(Environment variables) {
        return List.of(new String(variables.toBytes(), UTF_8).split("\0"));
    }

    @Test
    void aScriptIsToldOfItsJobAsSlurmTellsIt() {
        var options = Map.of(
                "nodes",
                "2",
                "tasksPerNode",
                "2",
                "cpusPerTask",
                "2",
                "memory",
                "1G",
                "gpusPerNode",
                "2",
                "account",
                "x");
        assertThat(lines(environment.forScript(job("n1", options, "1,3", true), Environment.EMPTY)))
                .containsExactlyInAnyOrder("""
                CUDA_VISIBLE_DEVICES=0,1 CUDA_DEVICE_ORDER=PCI_BUS_ID ENVIRONMENT=BATCH HOSTNAME=n1 KARVE_SOCKET=/run/karve/agent.sock
                SCRATCH=/site SLURMD_NODENAME=n1 SLURM_CLUSTER_NAME=lab SLURM_CPUS_ON_NODE=4 SLURM_CPUS_PER_TASK=2
                SLURM_TOPOLOGY_ADDR=n1 SLURM_TOPOLOGY_ADDR_PATTERN=node
                SLURM_GPUS_ON_NODE=2 SLURM_GPUS_PER_NODE=2 SLURM_GTIDS=0 SLURM_JOBID=42 SLURM_JOB_ACCOUNT=x
                SLURM_JOB_CPUS_PER_NODE=4(x2) SLURM_JOB_GID=100 SLURM_JOB_GPUS=1,3 SLURM_JOB_ID=42 SLURM_JOB_NAME=sum
                SLURM_JOB_NODELIST=n[1-2] SLURM_JOB_NUM_NODES=2 SLURM_JOB_PARTITION=main SLURM_JOB_UID=1000 SLURM_JOB_USER=ada
                SLURM_LOCALID=0 SLURM_MEM_PER_NODE=1024 SLURM_NNODES=2 SLURM_NODEID=0 SLURM_NODELIST=n[1-2] SLURM_NPROCS=4
                SLURM_NTASKS=4 SLURM_NTASKS_PER_NODE=2 SLURM_PROCID=0 SLURM_SUBMIT_DIR=/home/ada SLURM_SUBMIT_HOST=login
                SLURM_TASKS_PER_NODE=2(x2)""".split("\\s+"));
    }

    @Test
    void aJobThatNamesNoTasksHasNoTaskCountAndASlotOnEachCpu() {
        assertThat(lines(environment.forScript(job("n1", Map.of("exclusive", "true"), "", true), Environment.EMPTY)))
                .contains("SLURM_TASKS_PER_NODE=4(x2)", "SLURM_MEM_PER_CPU=256")
                .noneMatch(line -> line.matches("SLURM_(NTASKS|NPROCS|CPUS_PER_TASK|GPUS|JOB_GPUS).*"));
    }

    @Test
    void aJobSubmittedByAnotherSeesOnlyItsOwnValues() {
        HeldJob child = job("n1", Map.of("memory", "1G"), "", true);
        assertThat(environment.forScript(child, PARENTS))
                .isEqualTo(environment.forScript(child, Environment.EMPTY).with("SLURM_TIME_FORMAT", "relative"));
    }

    @Test
    void withoutADeviceCgroupOnlyTheVariableHidesOtherGpus() {
        assertThat(environment
                        .forScript(job("n1", Map.of(), "1,3", false), PARENTS)
                        .get("CUDA_VISIBLE_DEVICES"))
                .contains("1,3");
        assertThat(environment
                        .forScript(job("n1", Map.of(), "", false), PARENTS)
                        .get("CUDA_VISIBLE_DEVICES"))
                .contains("");
    }

    @Test
    void aStepsValuesAreThoseOfTheNodeThatItRunsOn() {
        Environment script =
                environment.forScript(job("n1", Map.of(), "0", false), Environment.of(Map.of("TMPDIR", "/mine")));
        var layout = new StepCall.Layout(
                new StepId(ATTEMPT, 7),
                Map.of("cpusPerTask", "2"),
                List.of(
                        new StepCall.Part("n1", IndexSet.of(0), IndexSet.parse("0-1"), Memory.NONE, IndexSet.EMPTY),
                        new StepCall.Part(
                                "n2", IndexSet.of(1, 2), IndexSet.parse("0-3"), Memory.NONE, IndexSet.of(3))));
        Environment task = environment
                .forStep(job("n2", Map.of(), "3", false), layout, 1, script)
                .with(JobEnvironment.forTask(2, 1));
        assertThat(lines(task)).contains("""
                SLURMD_NODENAME=n2 SLURM_NODEID=1 SLURM_PROCID=2 SLURM_LOCALID=1 SLURM_GTIDS=1,2 SLURM_NTASKS=3 SLURM_STEP_ID=7
                SLURM_STEP_NODELIST=n[1-2] SLURM_TASKS_PER_NODE=1,2 SLURM_CPUS_PER_TASK=2 SLURM_CPUS_ON_NODE=4
                CUDA_VISIBLE_DEVICES=3 SLURM_STEP_GPUS=3 SLURM_JOB_ID=42 TMPDIR=/mine""".split("\\s+"));
    }

    @Test
    void theSitesFileIsTakenLiterallyAndABadLineIsNamed(@TempDir Path dir) throws IOException {
        Path file = Files.writeString(dir.resolve("env"), "# MPI\r\n\r\nOMPI_MCA_btl=self,tcp\r\nA=$b=c d\r\n");
        assertThat(lines(SiteVariables.read(file))).containsExactly("OMPI_MCA_btl=self,tcp", "A=$b=c d");
        Files.writeString(file, "A=1\nexport B=2\n");
        assertThatThrownBy(() -> SiteVariables.read(file)).hasMessageContaining("env line 2: write NAME=value");
    }

    /** Each GPU is a letter for its kind and its place in its runtime's order, with ! if it has failed. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            N0 N1 N2     | 0,2 | 2   | true  | CUDA_VISIBLE_DEVICES=1
            N0 N1 N2     | 0,2 | 2   | false | CUDA_VISIBLE_DEVICES=2
            N1 N2 N0     | 0,2 | 2   | true  | CUDA_VISIBLE_DEVICES=0
            N0 N1! N1    | 0,2 | 0,2 | true  | CUDA_VISIBLE_DEVICES=0,1
            N0 N1! N1    | 0,2 | 0,2 | false | CUDA_VISIBLE_DEVICES=uuid0,uuid2
            N0 M1 M1     | 2   | 2   | true  | CUDA_VISIBLE_DEVICES=uuid2
            N0 M1 M1     | 0   | 0   | true  | CUDA_VISIBLE_DEVICES=0
            A2 A0 A1     | 0,2 | 0   | true  | ROCR_VISIBLE_DEVICES=1
            A2 A0 A1     | 0,2 | 0   | false | ROCR_VISIBLE_DEVICES=2
            A0           | ''  | ''  | false | ROCR_VISIBLE_DEVICES=
            """)
    void gpusAreNamedAsTheirRuntimeCountsThem(
            String node, String held, String shown, boolean enforced, String variable) {
        var kinds = Map.of('N', Hardware.Gpu.Kind.NVIDIA, 'M', Hardware.Gpu.Kind.MIG, 'A', Hardware.Gpu.Kind.AMD);
        var gpus = new ArrayList<Hardware.Gpu>();
        for (String word : node.split(" ", -1)) {
            gpus.add(new Hardware.Gpu(
                    "",
                    0,
                    kinds.get(word.charAt(0)),
                    "uuid" + gpus.size(),
                    "",
                    word.charAt(1) - '0',
                    List.of(),
                    word.endsWith("!") ? "Xid 79" : null,
                    false));
        }
        var variables =
                new GpuVariables(new Hardware(List.of(), Memory.NONE, gpus), job("n1", Map.of(), held, enforced));
        assertThat(variables.showing(IndexSet.parse(shown)).entrySet())
                .map(Object::toString)
                .filteredOn(line -> line.contains("VISIBLE"))
                .containsExactly(variable);
    }
}
