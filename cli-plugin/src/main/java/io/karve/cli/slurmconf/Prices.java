package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A partition's TRESBillingWeights. */
final class Prices {
    private static final double MOST = 10_000;
    private static final Pattern WEIGHT =
            Pattern.compile("([^=]++)=(\\d{1,9}(?:\\.\\d{0,18})?|\\.\\d{1,18})([kmgtp]?)");
    private static final Map<String, String> FIELDS =
            Map.of("cpu", "cpu", "mem", "memoryPerGigabyte", "gres/gpu", "gpu", "node", "node");

    private Prices() {}

    static void carry(Partitions.Partition partition, boolean dearestOnly, Notes notes) {
        Fields billing = partition.spec().in("billing");
        partition
                .keys()
                .take("TRESBillingWeights")
                .ifPresent(given -> given.lowerItems().forEach(item -> {
                    Matcher weight = WEIGHT.matcher(item);
                    String field = weight.matches() ? FIELDS.get(weight.group(1)) : null;
                    if (field == null) {
                        notes.lost(
                                given,
                                Setting.shortened(item)
                                        + ": only CPU, Mem, GRES/gpu and Node have prices, as in CPU=1.0");
                        return;
                    }
                    // Memory without a unit is priced by the megabyte.
                    int unit = weight.group(3).isEmpty() ? 0 : "kmgtp".indexOf(weight.group(3)) + 1;
                    int power = weight.group(1).equals("mem") ? 3 - (unit == 0 ? 2 : unit) : -unit;
                    double price = Math.scalb(Double.parseDouble(weight.group(2)), 10 * power);
                    if (price > MOST) {
                        notes.lost(given, item + ": a price is at most " + (int) MOST);
                    } else {
                        billing.set(field, price);
                    }
                }));
        if (dearestOnly && !billing.isEmpty()) {
            billing.set("combine", "Max");
        }
    }
}
