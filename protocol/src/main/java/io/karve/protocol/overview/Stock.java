package io.karve.protocol.overview;

/** What some nodes offer, or what jobs hold of them. */
public record Stock(long cores, long megabytes, long gpus) {
    public static final Stock NONE = new Stock(0, 0, 0);

    public Stock plus(Stock other) {
        return new Stock(cores + other.cores, megabytes + other.megabytes, gpus + other.gpus);
    }
}
