package io.karve.core.backfill;

import java.util.Arrays;

/**
 * Nodes, as places in some list, by the time at which each may next have room. An estimate moves millions of them, which
 * in a queue of objects would take most of its time.
 */
final class Openings {
    private long[] times = new long[16];
    private int[] places = new int[16];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    long firstTime() {
        return times[0];
    }

    void add(long time, int place) {
        if (size == times.length) {
            times = Arrays.copyOf(times, 2 * size);
            places = Arrays.copyOf(places, 2 * size);
        }
        rise(size++, time, place);
    }

    int removeFirst() {
        int first = places[0];
        int hole = 0;
        size--;
        for (int child = 1; child < size; child = 2 * child + 1) {
            // With no branch, which would be mispredicted half the time.
            child += (int) ((times[child + 1] - times[child]) >>> (Long.SIZE - 1));
            times[hole] = times[child];
            places[hole] = places[child];
            hole = child;
        }
        if (hole < size) {
            rise(hole, times[size], places[size]);
        }
        return first;
    }

    private void rise(int from, long time, int place) {
        int hole = from;
        for (int parent = (hole - 1) >> 1; hole > 0 && times[parent] > time; parent = (hole - 1) >> 1) {
            times[hole] = times[parent];
            places[hole] = places[parent];
            hole = parent;
        }
        times[hole] = time;
        places[hole] = place;
    }
}
