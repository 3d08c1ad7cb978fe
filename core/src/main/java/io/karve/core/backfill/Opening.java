package io.karve.core.backfill;

/** A time at which the node with this place in some list may have room. The lesser comes first. */
record Opening(long time, int index) implements Comparable<Opening> {
    @Override
    public int compareTo(Opening other) {
        return time != other.time ? Long.compare(time, other.time) : Integer.compare(index, other.index);
    }
}
