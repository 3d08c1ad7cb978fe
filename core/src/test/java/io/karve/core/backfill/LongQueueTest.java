package io.karve.core.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.job.Job;
import io.karve.core.scale.JobMix;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Thousands of shapes are sifted by rough numbers before any is tried, which must lose none that could start. */
class LongQueueTest {
    private static final int NODES = 40;

    @Test
    void aPassLeavesNoJobWaitingThatFits() {
        var site = new Site();
        site.put(new Settings(Duration.ZERO, Duration.ZERO, Duration.ZERO, 0));
        for (int node = 1; node <= NODES; node++) {
            NodeConfig config = Sites.node("n" + node)
                    .cores(node % 2 == 0 ? 128 : 48)
                    .threads(1 + node % 2)
                    .gpus(Collections.nCopies(node % 3 * 4, "h100").toArray(String[]::new))
                    .build();
            site.setService(site.put(config), Host.Service.OPEN, "boot");
        }
        site.put(Sites.partition("main", "n[1-" + NODES + "]").countingThreads().build());
        var scheduler = new Scheduler(site);
        var mix = new JobMix(5 * NODES, true);
        var waiting = new HashMap<JobId, Demand>();
        for (int id = 1; id <= 3000; id++) {
            var job = new Job(new JobId(id), mix.owner(), Sites.request(mix.fields()), Instant.EPOCH, false);
            waiting.put(job.id(), site.demand(job.request()));
            scheduler.add(job);
        }

        List<Host> hosts = site.hosts();
        for (int round = 0; round < 12; round++) {
            Set<JobId> started =
                    scheduler.pass(Instant.EPOCH, (_, _) -> Optional.empty()).keySet();
            waiting.keySet().removeAll(started);

            assertThat(started).isNotEmpty();
            assertThat(waiting.values())
                    .as("round %d", round)
                    .noneMatch(demand -> Gang.fits(demand, hosts, Host::free));
            for (Host host : hosts.subList(3 * round, 3 * round + 3)) {
                List.copyOf(host.tenants()).forEach(host::release);
            }
        }
    }
}
