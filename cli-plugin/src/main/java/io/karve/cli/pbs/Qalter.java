package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.submit.Draft;
import io.karve.cli.submit.OutputFolders;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.pbs.Attributes;
import io.karve.jobspec.pbs.PbsFlags;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.pbs.PbsTranslation;
import io.karve.jobspec.pbs.ResourceList;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Changes jobs, by qsub's options. */
public final class Qalter extends PbsCommand {
    private static final PbsTranslation PBS = new PbsTranslation();
    private static final FlagParser TABLE = table(
            PbsFlags.BEGIN,
            PbsFlags.ACCOUNT,
            PbsFlags.PROJECT,
            PbsFlags.ERROR,
            PbsFlags.OUTPUT,
            PbsFlags.RESOURCES,
            PbsFlags.MAIL,
            PbsFlags.MAIL_USER,
            PbsFlags.NAME,
            PbsFlags.PRIORITY,
            PbsFlags.QUEUE,
            PbsFlags.RERUN,
            PbsFlags.ATTRIBUTES,
            Flag.refused("-h=HOLDS", "use qhold and qrls"),
            Flag.refused("-j=JOIN", "give -o and -e the same file"),
            Flag.refused("-k=KEEP", "name the files with -o and -e"),
            Flag.refused("-c=WHEN", "checkpoints are asked for with sbatch --checkpoint-signal"),
            Flag.refused("-S=PATH", "a job's shell cannot be changed; submit it again"),
            Flag.refused("-u=USER", "a job always runs as the user who submitted it"));

    private static final List<Field<?>> OF_THE_SIZE =
            List.of(Field.NODES, Field.TASKS, Field.TASKS_PER_NODE, Field.CPUS_PER_TASK, Field.GPUS_PER_NODE);

    public Qalter() {
        super("qalter OPTION... JOB...", TABLE);
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        CommandLine line = table.parse(args);
        line.operands().forEach(PbsId::parse);
        var _ = PBS.request(line);
        return line;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        JobFilter jobs = named(line);
        Map<String, String> fields = fields(line, caller, gateway.isLocal());
        var resources = new ResourceList(line);
        if (resources.givesSize()) {
            OF_THE_SIZE.forEach(field -> fields.putIfAbsent(field.name(), ""));
        } else if (resources.givesTotalMemory()
                && gateway.jobs(jobs).stream().anyMatch(job -> job.size().nodes() > 1)) {
            throw new InvalidInputException("mem is shared out over a job's nodes; give select or nodes with it");
        }
        if (fields.isEmpty()) {
            throw new InvalidInputException("nothing is to be changed; add an option, such as -l walltime=2:00:00");
        }
        return report(gateway.change(jobs, GatewayCall.JobChange.UPDATE, fields), caller);
    }

    private static Map<String, String> fields(CommandLine line, Caller caller, boolean isLocal) {
        CommandLine flags = isLocal
                ? OutputFolders.marked(line, List.of(PbsFlags.OUTPUT, PbsFlags.ERROR), caller.workingDir(), caller)
                : line;
        var fields = new HashMap<>(PBS.request(flags)
                .withTimesAsOf(ZonedDateTime.now(caller.zone()))
                .toMap());
        String base = FileNames.literal(Draft.submitDir(caller, isLocal)) + "/";
        for (Field<String> file : List.of(Field.OUTPUT, Field.ERROR)) {
            fields.computeIfPresent(file.name(), (_, path) -> PbsTranslation.under(base, path));
        }
        var attributes = new Attributes(line);
        if (attributes.blocks()) {
            throw new InvalidInputException("block is only for qsub");
        }
        attributes.throttle().ifPresent(most -> fields.put(JobRequest.ARRAY_THROTTLE, most.toString()));
        return fields;
    }
}
