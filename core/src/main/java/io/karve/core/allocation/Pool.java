package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A partition with its nodes, in host list order. One that does not exist has none.
 *
 * @param kinds the same nodes, grouped into those that no job can tell apart but by name
 */
public record Pool(PartitionConfig config, List<Host> hosts, List<List<Host>> kinds, boolean exists) {
    private record Kind(
            Room offered,
            Room installed,
            int threadsPerCore,
            int sockets,
            int coresPerSocket,
            Memory tmpDisk,
            List<String> gpuModels,
            List<String> features,
            List<Booking> bookings) {
        static Kind of(Host host) {
            return new Kind(
                    host.offered(),
                    host.installed(),
                    host.threadsPerCore(),
                    host.sockets(),
                    host.coresPerSocket(),
                    host.config().tmpDisk(),
                    host.gpuModels(),
                    host.config().features(),
                    host.bookings);
        }
    }

    static Pool of(PartitionConfig config, List<Host> hosts) {
        var kinds = hosts.stream().collect(Collectors.groupingBy(Kind::of, LinkedHashMap::new, Collectors.toList()));
        return new Pool(config, hosts, List.copyOf(kinds.values()), true);
    }

    public boolean contains(Host host) {
        int place = Collections.binarySearch(hosts, host, Comparator.comparingInt(Host::number));
        return place >= 0 && hosts.get(place).equals(host);
    }

    /** Those of these that it has. */
    List<Host> named(Set<String> names) {
        return names.stream()
                .mapToInt(this::placeOf)
                .filter(place -> place >= 0)
                .sorted()
                .mapToObj(hosts::get)
                .toList();
    }

    private int placeOf(String name) {
        return Collections.binarySearch(config.nodes(), name, HostList.NATURAL_ORDER);
    }

    static Pool missing(String name) {
        return new Pool(
                PartitionConfig.open(name, false, List.of(), TimeLimit.UNLIMITED, false), List.of(), List.of(), false);
    }
}
