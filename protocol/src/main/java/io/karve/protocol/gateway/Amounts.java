package io.karve.protocol.gateway;

import io.karve.core.job.Price;
import io.karve.jobspec.value.Memory;
import java.math.BigDecimal;

/**
 * Resources and their price per hour, or these times the seconds for which they were held. The price is in two parts,
 * since its millionths alone would overflow in a large site's sums. The power is 0 where it was not measured.
 */
public record Amounts(
        long cpus, long megabytes, long gpus, long nodes, long priceUnits, long priceMillionths, long milliwatts) {
    public static final Amounts NONE = new Amounts(0, 0, 0, 0, 0, 0, 0);

    private static final long MILLION = 1_000_000;

    public static Amounts of(long cpus, Memory memory, long gpus, long nodes, Price price) {
        return new Amounts(
                cpus, memory.megabytes(), gpus, nodes, price.millionths() / MILLION, price.millionths() % MILLION, 0);
    }

    public static Amounts of(JobView.Size size) {
        return of(size.cpus(), size.memory(), size.gpus(), size.nodes(), size.price());
    }

    public Amounts drawing(long power) {
        return new Amounts(cpus, megabytes, gpus, nodes, priceUnits, priceMillionths, power);
    }

    public Amounts plus(Amounts other) {
        return new Amounts(
                cpus + other.cpus,
                megabytes + other.megabytes,
                gpus + other.gpus,
                nodes + other.nodes,
                priceUnits + other.priceUnits,
                priceMillionths + other.priceMillionths,
                milliwatts + other.milliwatts);
    }

    public Amounts times(long factor) {
        return new Amounts(
                cpus * factor,
                megabytes * factor,
                gpus * factor,
                nodes * factor,
                priceUnits * factor,
                priceMillionths * factor,
                milliwatts * factor);
    }

    public BigDecimal billing() {
        return BigDecimal.valueOf(priceUnits).add(BigDecimal.valueOf(priceMillionths, 6));
    }
}
