package io.karve.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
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
        var whole = new Simulation(1);
        whole.run();
        assertThat(whole.weather().crashPoints()).isGreaterThan(100);

        for (int point = 1; point <= whole.weather().crashPoints(); point++) {
            var simulation = new Simulation(1);
            simulation.weather().doom(point);
            assertThatCode(simulation::run).as("a crash at point %d", point).doesNotThrowAnyException();
        }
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
