package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.TimeLimit;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A partition with its nodes, in host list order. One that does not exist has none.
 *
 * @param kinds the same nodes, grouped into those that no job can tell apart but by name
 */
public record Pool(PartitionConfig config, List<Host> hosts, Collection<List<Host>> kinds, boolean exists) {
    private record Kind(
            Room offered,
            Room installed,
            int threadsPerCore,
            List<String> gpuModels,
            List<String> features,
            List<Booking> bookings) {
        static Kind of(Host host) {
            return new Kind(
                    host.offered(),
                    host.installed(),
                    host.threadsPerCore(),
                    host.gpuModels(),
                    host.config().features(),
                    host.bookings);
        }
    }

    static Pool of(PartitionConfig config, List<Host> hosts) {
        var kinds = hosts.stream().collect(Collectors.groupingBy(Kind::of, LinkedHashMap::new, Collectors.toList()));
        return new Pool(config, hosts, kinds.values(), true);
    }

    public boolean contains(Host host) {
        return Collections.binarySearch(config.nodes(), host.name(), HostList.NATURAL_ORDER) >= 0;
    }

    static Pool missing(String name) {
        return new Pool(
                PartitionConfig.open(name, false, List.of(), TimeLimit.UNLIMITED, false), List.of(), List.of(), false);
    }
}
