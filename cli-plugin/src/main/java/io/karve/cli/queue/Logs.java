package io.karve.cli.queue;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.waiting.WaitLine;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import java.util.Map;

/** Prints a job's output file byte for byte, from wherever the caller is. */
public final class Logs extends PlainCommand {
    private static final Flag FOLLOW = Flag.of("-f, --follow", "keep printing until the job has ended");
    private static final Flag STDERR = Flag.of("--stderr", "print the job's error file");
    private static final Options OPTIONS = new Options("karve logs [OPTION...] JOB", Map.of(), FOLLOW, STDERR);

    public Logs() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        JobId id = NamedJob.find(line, gateway);
        try (var status = new WaitLine(id, caller, gateway)) {
            if (line.has(FOLLOW)) {
                status.show();
            }
            return print(id, line, status, caller, gateway);
        }
    }

    private static int print(JobId id, CommandLine line, WaitLine status, Caller caller, Gateway gateway) {
        boolean follow = line.has(FOLLOW);
        long offset = 0;
        while (true) {
            var call = new GatewayCall.ReadOutput(id, line.has(STDERR), offset, follow);
            GatewayCall.Output output = follow ? gateway.callPatiently(call) : gateway.call(call);
            if (output.bytes().length() == 0 && (!follow || output.phase().isFinal())) {
                if (offset == 0 && output.phase() == Phase.PENDING) {
                    caller.err()
                            .println("job " + id + " has not started; -f waits for it, and karve explain " + id
                                    + " says why");
                }
                return 0;
            }
            if (output.bytes().length() > 0) {
                status.close();
            }
            offset += output.bytes().length();
            caller.out().writeBytes(output.bytes().array());
            // This flushes, and tells whether the reader has gone, as head does.
            if (caller.out().checkError()) {
                return 1;
            }
        }
    }
}
