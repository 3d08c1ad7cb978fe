package io.karve.cli.simulate;

import io.karve.core.job.Priority.Factor;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Takes from a Cluster's YAML what bears on the order of jobs. What it leaves out is as in a new install. */
final class ClusterFile {
    private static final Map<String, Factor> FACTORS = Map.of(
            "age", Factor.AGE,
            "fairShare", Factor.FAIR_SHARE,
            "size", Factor.SIZE,
            "runTime", Factor.RUN_TIME,
            "partition", Factor.PARTITION,
            "qos", Factor.QOS);

    private record Section(String path, Map<?, ?> fields) {
        Section section(String name) {
            Object value = Objects.requireNonNullElse(fields.get(name), Map.of());
            if (value instanceof Map<?, ?> inner) {
                return new Section(path + name + ".", inner);
            }
            throw new InvalidInputException(path + name + " must be a mapping");
        }

        /** A misspelt setting would otherwise look like one that makes no difference. */
        Section only(Set<String> known) {
            for (Object name : fields.keySet()) {
                if (!known.contains(String.valueOf(name))) {
                    throw new InvalidInputException(
                            "there is no setting " + path + Controls.masked(String.valueOf(name)) + "; there are "
                                    + String.join(", ", new TreeSet<>(known)));
                }
            }
            return this;
        }

        int number(String name, long otherwise, int least, int most) {
            String text =
                    Objects.requireNonNullElse(fields.get(name), otherwise).toString();
            return InvalidInputException.at(path + name, () -> Numbers.parse(text, least, most));
        }

        boolean isSet(String name) {
            // As kubectl reads them.
            String word = Objects.requireNonNullElse(fields.get(name), false)
                    .toString()
                    .toLowerCase(Locale.ROOT);
            if (word.matches("true|yes|on|false|no|off")) {
                return word.matches("true|yes|on");
            }
            throw new InvalidInputException(path + name + " must be true or false");
        }
    }

    private ClusterFile() {}

    static Settings read(InputStream yaml) {
        Settings usual = Settings.DEFAULT;
        Section spec = cluster(yaml).section("spec");
        Section priority =
                spec.section("priority").only(Set.of("firstCome", "halfLifeSeconds", "reservations", "weights"));
        Section given = priority.section("weights").only(FACTORS.keySet());
        var weights = new EnumMap<Factor, Integer>(Factor.class);
        FACTORS.forEach((name, factor) -> weights.put(
                factor,
                given.number(
                        name,
                        usual.priority().weight(factor),
                        factor == Factor.AGE ? 1 : factor == Factor.SIZE ? -Integer.MAX_VALUE : 0,
                        Integer.MAX_VALUE)));
        var order = new PriorityConfig(
                weights,
                Duration.ofSeconds(priority.number(
                        "halfLifeSeconds", usual.priority().halfLife().toSeconds(), 0, Integer.MAX_VALUE)));
        int grace = spec.section("timeouts")
                .number("killGraceSeconds", usual.killGrace().toSeconds(), 0, Integer.MAX_VALUE);
        return usual.withPriority(priority.isSet("firstCome") ? order.firstCome() : order)
                .withPlan(
                        Duration.ofSeconds(grace),
                        priority.number("reservations", usual.reservations(), 1, Integer.MAX_VALUE));
    }

    private static Section cluster(InputStream yaml) {
        var documents = new ArrayList<Object>();
        try {
            new Load(LoadSettings.builder().build())
                    .loadAllFromInputStream(yaml)
                    .forEach(documents::add);
        } catch (YamlEngineException e) {
            throw new InvalidInputException("it is not YAML: "
                    + Controls.masked(String.valueOf(e.getMessage()).replaceAll("\\s+", " ")));
        }
        documents.removeIf(Objects::isNull);
        if (documents.size() == 1
                && documents.getFirst() instanceof Map<?, ?> fields
                && "Cluster".equals(fields.get("kind"))) {
            return new Section("", fields);
        }
        throw new InvalidInputException(
                "it must hold one Cluster and nothing else, as from kubectl get clusters.karve.io karve -o yaml");
    }
}
