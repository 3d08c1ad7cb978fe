package io.karve.node.agent.discovery;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.jobspec.value.IndexSet;
import io.karve.node.keeper.linux.Processes;
import io.karve.protocol.keeper.ToKeeper.Confinement;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Turns a share's cores and GPUs, which are positions in the hardware's lists, into the kernel's CPUs and devices. */
public final class Confiner {
    private final Supplier<Hardware> hardware;
    private final IntUnaryOperator realCpu;
    private volatile List<String> adminsDevices = List.of();

    private Confiner(Supplier<Hardware> hardware, IntUnaryOperator realCpu) {
        this.hardware = hardware;
        this.realCpu = realCpu;
    }

    public static Confiner of(Supplier<Hardware> hardware) {
        return new Confiner(hardware, IntUnaryOperator.identity());
    }

    /** For a lab, whose nodes claim more CPUs than there are: CPU i is this process's CPU i modulo their count. */
    public static Confiner folded(Supplier<Hardware> hardware) throws IOException {
        int[] real = Processes.ownCpus().stream().toArray();
        return new Confiner(hardware, cpu -> real[cpu % real.length]);
    }

    public Hardware hardware() {
        return hardware.get();
    }

    /** Names the files that are managed beside those of the GPUs. */
    public void manage(List<String> devices) {
        adminsDevices = devices;
    }

    /** The kernel's numbers for these of the hardware's threads. */
    public IndexSet real(IndexSet threads) {
        return IndexSet.of(threads.stream().map(realCpu));
    }

    public Confinement confine(Share share) {
        Hardware now = hardware();
        IndexSet cpus = IndexSet.of(share.cores().stream()
                .flatMap(core -> now.cores().get(core).threads().stream())
                .map(realCpu));
        var denied = new LinkedHashSet<>(adminsDevices);
        now.gpus().forEach(gpu -> denied.addAll(gpu.devices()));
        // The instances of one card share its file, which any of them opens up.
        share.gpus().stream().forEach(gpu -> now.gpus().get(gpu).devices().forEach(denied::remove));
        share.devices().forEach(denied::remove);
        return new Confinement(
                cpus,
                List.copyOf(denied),
                (double) share.cores().size() / now.cores().size());
    }
}
