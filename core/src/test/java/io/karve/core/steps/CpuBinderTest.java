package io.karve.core.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.CpuBind;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuBinderTest {
    /** Two sockets of two NUMA nodes of two cores, where core i has threads i and i + 8. */
    private static final Hardware NODE = new Hardware(
            IntStream.range(0, 8)
                    .mapToObj(i -> new Hardware.Core(i / 4, i / 2, IndexSet.of(i, i + 8)))
                    .toList(),
            new Memory(100),
            List.of());

    private static String bind(int cpus, String slots, String flags) {
        var srun = JobCommand.srun();
        CommandLine line = srun.parser().parse(List.of(flags.split(" ", -1)));
        JobRequest step = srun.request(line);
        var share = new Share("n1", "", IndexSet.parse("0-7"), cpus, new Memory(100), IndexSet.EMPTY, 1);
        return new CpuBinder(NODE, share, IndexSet.parse(slots), step)
                        .bind(
                                CpuBind.parse(
                                        line.last(JobOption.CPU_BIND.flag()).orElse("")),
                                step.tasks().orElseThrow())
                        .stream()
                        .map(IndexSet::toString)
                        .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            8  | 0-7  | -n2                                  | 0-15 0-15
            8  | 2-3  | -n2 --cpu-bind=quiet,none            | 2-3,10-11 2-3,10-11
            8  | 0-7  | -n2 -c2 --cpu-bind=cores             | 0-1,8-9 2-3,10-11
            8  | 0-7  | -n2 -c2 --cpu-bind=rank              | 0,8 1,9
            8  | 0-7  | -n2 -c4 --cpu-bind=sockets           | 0-3,8-11 4-7,12-15
            8  | 0-7  | -n3 --cpu-bind=ldoms                 | 0-1,8-9 0-1,8-9 2-3,10-11
            8  | 0-7  | -n3 -c2 -m block:cyclic              | 0-1,8-9 4-5,12-13 2-3,10-11
            8  | 0-7  | -n4 --ntasks-per-socket=2            | 0,8 1,9 4,12 5,13
            8  | 0-7  | -n2 -c2 -m block:fcyclic             | 0,4,8,12 1,5,9,13
            8  | 0-7  | -n2 -c2 --hint=nomultithread         | 0-1 2-3
            8  | 0-7  | -n3 --hint=memory_bound              | 0 4 1
            8  | 0-7  | -n4 --cpu-bind=map_cpu:0xf,2*2       | 15 2 2 15
            8  | 4-5  | -n2 --cpu-bind=mask_cpu:0x3,c,verbose | 4-5 12-13
            16 | 0-15 | -n3 --cpu-bind=threads               | 0 8 1
            16 | 0-15 | -n3 --cpu-bind=cores                 | 0,8 0,8 1,9
            16 | 0-15 | -n3 --hint=multithread               | 0 8 1
            16 | 4-7  | -n2 --hint=compute_bound             | 2 3
            """)
    void tasksGetTheThreadsThatTheOptionsSay(int cpus, String slots, String flags, String threads) {
        assertThat(bind(cpus, slots, flags)).isEqualTo(threads);
    }

    @ParameterizedTest
    @CsvSource({
        "map_cpu:4,the step has 4",
        "mask_cpu:0,none of them 0",
        "map_cpu:a,expected a list",
        "boards,expected none"
    })
    void aBindingThatCannotBeMetIsRefused(String value, String reason) {
        assertThatThrownBy(() -> bind(8, "0-1", "-n1 --cpu-bind=" + value)).hasMessageContaining(reason);
    }
}
