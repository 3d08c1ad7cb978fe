package io.karve.jobspec.lsf;

import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.Locale;

/** Reads the value of {@code bsub -gpu}, such as {@code num=2:gmodel=v100}. */
record GpuOption(Needs needs) {
    void read(String text) {
        needs.gpus = Math.max(1, needs.gpus);
        if (!text.strip().equals("-")) {
            Setting.all(text, ":").forEach(this::take);
        }
    }

    void count(Setting item) {
        needs.gpus = Numbers.parse(item.amount().replaceFirst("\\.0*+$", ""), 0, Short.MAX_VALUE);
        needs.gpusPer = item.per().orElse(Needs.Per.HOST);
    }

    private void take(Setting item) {
        if (item.name().equals("num")) {
            count(item);
        } else if (item.name().equals("gmodel")) {
            needs.gpuModel = model(item.value());
        } else if (!isSoAlready(item)) {
            throw InvalidInputException.unsupported(
                    item.toString(),
                    item.name().equals("mps")
                            ? "start nvidia-cuda-mps-control in the job"
                            : "choose GPUs with num= and gmodel=");
        }
    }

    /** A job has its GPUs to itself, and its cores next to them where it can. */
    private static boolean isSoAlready(Setting item) {
        return item.toString()
                .matches("mode=(shared|exclusive_process)|(j_exclusive|aff)=(yes|no)|(mps|block|gpack)=no");
    }

    /** LSF's TeslaV100_SXM2_32GB is v100-sxm2-32gb here. */
    private static String model(String name) {
        String model = name.toLowerCase(Locale.ROOT)
                .replaceFirst("^(nvidia|tesla)++[_-]?", "")
                .replace('_', '-');
        return GpuRequest.parse(model + ":1").model();
    }
}
