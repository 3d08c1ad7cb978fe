package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.selection.DialectCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.pbs.PbsFlags;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.stream.Stream;

/** A command with PBS's exit codes, which for a refusal are the low byte of the server's error number. */
abstract class PbsCommand extends DialectCommand {
    static final int UNKNOWN_JOB = 153;
    static final int UNAUTHORIZED = 159;
    static final int BAD_STATE = 168;
    static final int UNKNOWN_QUEUE = 170;
    static final int FINISHED = 35;
    private static final int USAGE = 2;

    PbsCommand(String synopsis, FlagParser parser) {
        super(synopsis, parser);
    }

    static FlagParser table(Flag... flags) {
        return new FlagParser(Stream.concat(Stream.of(flags), Stream.of(PbsFlags.HELP, PbsFlags.VERSION))
                .toList());
    }

    @Override
    protected int exitCodeFor(Exception problem) {
        if (problem instanceof CallException refusal && refusal.problem().kind() == CallException.Kind.FORBIDDEN) {
            return UNAUTHORIZED;
        }
        return problem instanceof InvalidInputException ? USAGE : 1;
    }

    static JobFilter named(CommandLine line) {
        if (line.operands().isEmpty()) {
            throw new InvalidInputException("no job is named; give ids such as 12, 12[] or 12[3]");
        }
        return JobFilter.ALL.naming(line.operands().stream().map(PbsId::parse).toList());
    }

    /** Names each job that was not changed, and gives the exit code. */
    final int report(List<GatewayCall.Unchanged> failures, Caller caller) {
        int code = 0;
        for (GatewayCall.Unchanged failure : failures) {
            String id = PbsId.ofJob(failure.id());
            switch (failure.problem().kind()) {
                case NOT_FOUND -> {
                    complain("Unknown Job Id " + id, caller);
                    code = UNKNOWN_JOB;
                }
                case FORBIDDEN -> {
                    complain("Unauthorized Request " + id, caller);
                    code = UNAUTHORIZED;
                }
                default -> {
                    complain(id + ": " + failure.problem().message(), caller);
                    code = BAD_STATE;
                }
            }
        }
        return code;
    }
}
