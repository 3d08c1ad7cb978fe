package io.karve.core.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Sharing;
import io.karve.core.site.Sites;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepQueueTest {
    private StepQueue queue = queue(1);

    /** Each node has 4 CPUs on these cores, 4G and GPUs 2 and 3. */
    private static StepQueue queue(int nodes, String cores) {
        List<Share> shares = IntStream.rangeClosed(1, nodes)
                .mapToObj(n -> new Share("n" + n, "", IndexSet.parse(cores), 4, new Memory(4096), IndexSet.of(2, 3), 4))
                .toList();
        return new StepQueue(List.of(new Restatement(JobRequest.EMPTY, "main", new Allocation(shares))));
    }

    private static StepQueue queue(int nodes) {
        return queue(nodes, "0-3");
    }

    private List<StepQueue.Grant> grants(String key, String flags) {
        var srun = JobCommand.srun();
        CommandLine line = srun.parser().parse(List.of(flags.split(" ", -1)));
        var sharing = new Sharing(
                line.has(JobOption.EXACT.flag()),
                line.has(JobOption.OVERLAP.flag()),
                line.last(JobOption.RELATIVE.flag(), Integer::valueOf).orElse(0));
        return queue.add(key, List.of(new StepQueue.Wish(0, srun.request(line))), sharing);
    }

    private String add(String key, String flags) {
        return shown(grants(key, flags));
    }

    private static String shown(List<StepQueue.Grant> grants) {
        return grants.stream()
                .flatMap(grant -> grant.layouts().stream()
                        .flatMap(layout -> layout.places().stream())
                        .map(place -> grant.key() + "@" + place.node() + ":" + place.slots()))
                .collect(Collectors.joining(" "));
    }

    @Test
    void aPlainStepTakesAllCpusOfItsNodesAndOneThatOverlapsTakesNone() {
        assertThat(add("a", "-n1")).isEqualTo("a@n1:0-3");
        assertThat(add("b", "-n1 --exact")).isEmpty();
        assertThat(add("c", "-n1 --overlap")).isEqualTo("c@n1:0-3");
        assertThat(shown(queue.remove("c"))).isEmpty();
        assertThat(shown(queue.remove("a"))).isEqualTo("b@n1:0");
    }

    @Test
    void smallStepsDoNotPassALargeOneThatWaits() {
        add("a", "-n2 --exact");
        assertThat(add("large", "-n3 --exact") + add("small", "-n1 --exact")).isEmpty();
        assertThat(shown(queue.remove("a"))).isEqualTo("large@n1:0-2 small@n1:3");
    }

    @Test
    void aStepPassesOneThatWaitsForAnotherNodeOrHasLeft() {
        queue = queue(2);
        add("a", "-N1 -n3 --exact");
        assertThat(add("b", "-N1 -n2 -wn1 --exact")).isEmpty();
        assertThat(add("c", "-N1")).isEqualTo("c@n2:0-3");
        assertThat(add("d", "-n1 --exact")).isEmpty();
        assertThat(shown(queue.remove("b"))).isEqualTo("d@n1:3");
    }

    @ParameterizedTest
    @CsvSource({"--mem=0,4", "--mem=2G,2", "--mem-per-cpu=1200M,3", "--gres=gpu:1,2", "--gres=gpu:2,1", "--gres=none,4"
    })
    void memoryAndGpusAreHeldWhereTheyAreNamed(String flag, int atOnce) {
        assertThat(IntStream.range(0, 5)
                        .filter(i -> !add("s" + i, "-n1 --exact " + flag).isEmpty()))
                .hasSize(atOnce);
    }

    @Test
    void aStepThatWantsCoresTakesAllThreadsOfFreeOnes() {
        queue = queue(1, "0-1");
        add("a", "-n1 --exact");
        assertThat(add("b", "-n1 --exact --hint=nomultithread")).isEqualTo("b@n1:2-3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-n7 -m cyclic|n1:0,3,6 n2:1,4 n3:2,5",
                "-n7 -m plane=2|n1:0-1,6 n2:2-3 n3:4-5",
                "-n4 -m plane=3|n1:0-1 n2:2 n3:3",
                "-n6 -m block,Pack|n1:0-3 n2:4-5",
                "-m arbitrary -w n3,n1,n3|n1:1 n3:0,2",
                "-N1 -n2 -r2|n3:0-1"
            })
    void ranksAreDealtAsAsked(String flags, String ranks) {
        queue = queue(3);
        assertThat(grants("a", flags).getFirst().layouts().getFirst().places())
                .map(place -> place.node() + ":" + place.ranks())
                .containsExactly(ranks.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({
        "--mem=8G,--mem=8G",
        "--gres=gpu:3,the job has 2 GPUs",
        "-r1,--relative=1",
        "-m arbitrary,SLURM_HOSTFILE"
    })
    void aStepThatCouldNeverRunIsRefused(String flags, String reason) {
        assertThatThrownBy(() -> add("a", flags)).hasMessageContaining(reason);
    }

    @Test
    void nothingIsHeldTwiceAndEveryStepRunsInTheEnd() {
        var random = new Random(5);
        queue = queue(3);
        var running = new ArrayList<StepQueue.Grant>();
        int added = 0;
        int ended = 0;
        while (added < 2000 || !running.isEmpty()) {
            if (added < 2000 && (running.isEmpty() || random.nextBoolean())) {
                running.addAll(grants(
                        "s" + added++,
                        "-n" + (1 + random.nextInt(5)) + " --gres=gpu:" + random.nextInt(2) + " --mem="
                                + random.nextInt(3) + "G" + (random.nextInt(4) > 0 ? " --exact" : "")
                                + (random.nextInt(4) > 0 ? "" : " -wn2")));
            } else {
                running.addAll(queue.remove(
                        running.remove(random.nextInt(running.size())).key()));
                ended++;
            }
            running.stream()
                    .flatMap(grant -> grant.layouts().getFirst().places().stream())
                    .collect(Collectors.groupingBy(StepLayout.Place::node))
                    .values()
                    .forEach(StepQueueTest::checkNode);
        }
        assertThat(ended).isEqualTo(added);
    }

    private static void checkNode(List<StepLayout.Place> places) {
        assertThat(places.stream().flatMapToInt(place -> place.slots().stream()))
                .doesNotHaveDuplicates();
        assertThat(places.stream().flatMapToInt(place -> place.gpus().stream())).doesNotHaveDuplicates();
        assertThat(places.stream()
                        .mapToLong(place -> place.memory().megabytes())
                        .sum())
                .isLessThanOrEqualTo(4096);
    }

    private String addParts(String key, String... parts) {
        return shown(queue.add(
                key,
                Stream.of(parts)
                        .map(part -> new StepQueue.Wish(part.charAt(0) - '0', Sites.request(part.substring(1))))
                        .toList(),
                Sharing.DEFAULT));
    }

    @Test
    void aStepAcrossThePartsOfAJobWaitsForAllOfThem() {
        queue = new StepQueue(Stream.of("n2", "n1")
                .map(node -> new Restatement(
                        JobRequest.EMPTY,
                        "main",
                        new Allocation(List.of(
                                new Share(node, "", IndexSet.of(0, 1), 2, new Memory(100), IndexSet.EMPTY, 1)))))
                .toList());
        assertThat(addParts("a", "1")).isEqualTo("a@n1:0-1");
        assertThat(addParts("both", "0", "1") + addParts("later", "0")).isEmpty();
        assertThat(shown(queue.remove("a"))).isEqualTo("both@n2:0-1 both@n1:0-1");
        assertThatThrownBy(() -> addParts("c", "2")).hasMessageContaining("has the parts 0 to 1");
        assertThatThrownBy(() -> addParts("c", "0", "0")).hasMessageContaining("only once");
        assertThatThrownBy(() -> addParts("c", "0", "1 tasks=3"))
                .hasMessageStartingWith("part 1: the step asks for 3 tasks");
    }

    @Test
    void inAnOrdinaryJobThePartsOfAStepTakeTheFewestNodesAndShareNone() {
        queue = queue(4);
        assertThat(addParts("a", "0 tasks=5", "1 nodeList=n1")).isEqualTo("a@n2:0-3 a@n3:0-3 a@n1:0-3");
        assertThatThrownBy(() -> addParts("b", "0 nodes=4", "1")).hasMessageContaining("leave it none");
        assertThatThrownBy(() -> addParts("b", "1")).hasMessageContaining("is not heterogeneous");
    }
}
