package io.karve.jobspec.lsf;

import static io.karve.jobspec.value.InvalidInputException.unsupported;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.InvalidInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the string of {@code bsub -R}, such as {@code select[avx2] rusage[mem=4G] span[ptile=8]}. */
record Requirement(Needs needs, Surroundings around) {
    private static final int LONGEST = 4096;
    private static final Pattern SECTION = Pattern.compile("(\\w++)\\s*+\\[([^\\[\\]]*+)]");
    private static final Pattern AFFINITY = Pattern.compile("(core|thread)\\((\\d++)\\)(?::cpubind=\\1)?");

    void read(String text) {
        if (text.length() > LONGEST) {
            throw new InvalidInputException("a requirement has at most " + LONGEST + " characters");
        }
        if (text.contains("{")) {
            throw new InvalidInputException(
                    "compound and alternative requirements are not supported; a job's hosts are all alike");
        }
        Matcher section = SECTION.matcher(text);
        while (section.find()) {
            section(section.group(1), section.group(2).strip());
        }
        // As in LSF, what stands outside a section selects hosts.
        String loose = section.replaceAll(" ").replaceAll("^[\\s,]++|[\\s,]++$", "");
        if (loose.contains("[") || loose.contains("]") || text.isBlank()) {
            throw new InvalidInputException("expected sections such as \"rusage[mem=4G] span[hosts=1]\", in quotes");
        }
        if (!loose.isEmpty()) {
            section("select", loose);
        }
    }

    private void section(String name, String body) {
        switch (name) {
            case "select" -> new Selection(needs, around).read(body);
            case "rusage" -> Setting.all(body, "[:,]").forEach(this::reserve);
            case "span" -> Setting.all(body, ",").forEach(this::span);
            case "affinity" -> affinity(body.replace(" ", ""));
            case "order" -> throw unsupported("order[]", "the scheduler packs jobs, so that whole hosts stay free");
            case "same" -> throw unsupported("same[]", "name one kind of host with select[FEATURE]");
            case "cu" -> throw unsupported("cu[]", "sbatch --switches keeps a job under few switches");
            default -> throw unsupported(name + "[]", "there are select, rusage, span and affinity");
        }
    }

    private void reserve(Setting item) {
        if (item.value().contains("||") || item.value().contains("(")) {
            throw unsupported("rusage[" + item + "]", "give one amount, which the job holds to its end");
        }
        switch (item.name()) {
            case "mem" -> {
                needs.reserved = around.conf().size(item.amount());
                needs.reservedPer = item.per();
                needs.reservedIsBare = LsfConf.isBare(item.amount());
            }
            case "ngpus_physical", "ngpus_excl_p", "ngpus_shared", "ngpus" -> new GpuOption(needs).count(item);
            case "tmp", "scratch" ->
                needs.gres.put(item.name(), item.name() + ":" + around.conf().size(item.only(Needs.Per.HOST)));
            case "swp", "swap" -> throw unsupported("rusage[swp]", "a job gets no swap");
            case "duration", "decay" -> throw unsupported(item.name(), "a job holds what it reserves to its end");
            default -> needs.licenses.put(item.name(), item.name() + ":" + item.only(Needs.Per.JOB));
        }
    }

    private void span(Setting item) {
        if (item.name().equals("ptile") && item.value().matches("\\d+")) {
            needs.set(Field.TASKS_PER_NODE, item.value());
        } else if (item.toString().equals("hosts=1")) {
            needs.hosts("1");
        } else if (!item.toString().equals("hosts=-1")) {
            throw unsupported("span[" + item + "]", "there are span[hosts=1] and span[ptile=N]");
        }
    }

    private void affinity(String body) {
        Matcher unit = AFFINITY.matcher(body);
        if (!unit.matches()) {
            throw unsupported(
                    "affinity[" + body + "]", "there are core(N) and thread(N); srun --cpu-bind binds each task");
        }
        needs.set(Field.CPUS_PER_TASK, unit.group(2));
        if (unit.group(1).equals("core")) {
            needs.set(Field.THREADS_PER_CORE, 1);
        }
    }
}
