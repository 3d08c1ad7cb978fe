package io.karve.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    @Test
    void promisesHoldThroughEveryFaultForJobsThatUseEveryFeature() {
        var campaign = new Campaign(0, Campaign.ENOUGH);

        System.out.println(campaign.coverage);
        assertThat(campaign.failures()).isEmpty();
        assertThat(campaign.coverage.gaps()).isEmpty();
    }

    @Test
    void promisesHoldThroughACrashAtEachWriteInTurn() {
        long seed = LongStream.range(0, Campaign.ENOUGH)
                .filter(each -> crashPointsOf(each) > 100)
                .findFirst()
                .orElseThrow();

        for (int point = crashPointsOf(seed); point > 0; point--) {
            var simulation = new Simulation(seed);
            simulation.weather().doom(point);
            assertThatCode(simulation::run).as("a crash at point %d", point).doesNotThrowAnyException();
        }
    }

    private static int crashPointsOf(long seed) {
        var simulation = new Simulation(seed);
        simulation.run();
        return simulation.weather().crashPoints();
    }

    @Test
    void aSeedAlwaysGivesTheSameHistory() {
        assertThat(historyOf(7)).isNotEmpty().isEqualTo(historyOf(7)).isNotEqualTo(historyOf(8));
    }

    private static List<String> historyOf(long seed) {
        var simulation = new Simulation(seed);
        simulation.run();
        // A command holds a function, which prints as its address.
        return simulation
                .history()
                .map(line -> line.replaceAll("rules=\\S+", ""))
                .toList();
    }
}
