package io.karve.node.keeper.usage;

import io.karve.core.job.Meter;
import io.karve.node.energy.Rapl;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a job or step is charged: its cores' part of the node's energy while it is not frozen, and all of its GPUs'. */
final class Energy {
    private final Rapl rapl;
    private final double ofNode;
    private long counted;
    private double microjoules;
    private boolean frozen;
    private long gpusCounted = System.nanoTime();
    private double gpuMillijoules;
    private @Nullable Long gpuMilliwatts;

    Energy(Rapl rapl, double ofNode) {
        this.rapl = rapl;
        this.ofNode = ofNode;
        counted = rapl.microjoules();
    }

    /** A frozen job's cores may be another's. */
    synchronized void freeze(boolean now) {
        countCores();
        frozen = now;
    }

    private void countCores() {
        long now = rapl.microjoules();
        microjoules += frozen ? 0 : (now - counted) * ofNode;
        counted = now;
    }

    /** The power stands for the time since the last figure, and until the next. */
    synchronized void gpusDrew(long milliwatts) {
        long now = System.nanoTime();
        gpuMillijoules += milliwatts * (now - gpusCounted) / 1e9;
        gpusCounted = now;
        gpuMilliwatts = milliwatts;
    }

    synchronized void addTo(Map<Meter, Long> readings) {
        countCores();
        if (microjoules > 0) {
            readings.put(Meter.CPU_ENERGY, Math.round(microjoules / 1000));
        }
        if (gpuMilliwatts != null) {
            double since = gpuMilliwatts * ((System.nanoTime() - gpusCounted) / 1e9);
            readings.put(Meter.GPU_ENERGY, Math.round(gpuMillijoules + since));
        }
    }
}
