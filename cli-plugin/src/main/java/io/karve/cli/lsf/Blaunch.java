package io.karve.cli.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.srun.Srun;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.gateway.GatewayCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Runs a command on some of a job's hosts, as a step. */
public final class Blaunch extends LsfCommand {
    private static final Flag HOSTS = Flag.of("-z=HOSTS", "run once for each of these names");
    private static final Flag FILE = Flag.of("-u=FILE", "run once for each name in this file");
    private static final Flag NO_INPUT = Flag.of("-n", "give the tasks no input");
    private static final Flag NO_SHELL =
            Flag.of("-no-shell", "run the program itself, with no shell to read its words");
    private static final int MOST_FILE_BYTES = 16 << 20;

    public Blaunch() {
        super(
                "blaunch [OPTION...] [HOST] COMMAND [ARGUMENT...]",
                List.of(HOSTS, FILE, NO_INPUT, NO_SHELL, Flag.refused("-use-login-shell", "run bash -l -c COMMAND")));
    }

    @Override
    protected CommandLine parse(FlagParser table, List<String> args) {
        return table.parseUntilOperand(args);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        String job = variable("SLURM_JOB_ID", caller);
        List<String> command = line.operands();
        List<String> hosts;
        if (line.has(FILE)) {
            hosts = names(new String(caller.read(line.last(FILE).orElseThrow(), MOST_FILE_BYTES), UTF_8));
        } else if (line.has(HOSTS)) {
            hosts = names(line.last(HOSTS).orElseThrow());
        } else {
            hosts = slots(caller);
            if (!command.isEmpty() && (hosts.contains(command.getFirst()) || isHost(command, gateway))) {
                hosts = command.subList(0, 1);
                command = command.subList(1, command.size());
            }
        }
        if (command.isEmpty() || hosts.isEmpty()) {
            throw new InvalidInputException("name a host and a command");
        }
        var words = new ArrayList<>(List.of(
                "--jobid=" + job,
                "--job-name=blaunch",
                "--external-launcher",
                "--mpi=none",
                "--distribution=arbitrary",
                "--nodelist=" + String.join(",", hosts),
                "--ntasks=" + hosts.size(),
                "--input=" + (line.has(NO_INPUT) ? "none" : "all"),
                "/bin/sh",
                "-c"));
        String numbered = "export LSF_PM_TASKID=$((SLURM_PROCID + 1)); ";
        words.add(numbered + (line.has(NO_SHELL) ? "exec \"$@\"" : Submitted.line(command)));
        words.add("blaunch");
        words.addAll(line.has(NO_SHELL) ? command : List.of());
        return Srun.step(words, Environment.EMPTY, false, caller, gateway).shellStatus();
    }

    /** A host that the job lacks gets the step's refusal, and is not taken for a program. */
    private static boolean isHost(List<String> command, Gateway gateway) {
        return command.size() > 1
                && !command.getFirst().contains("/")
                && gateway.call(new GatewayCall.DescribeCluster()).nodes().stream()
                        .anyMatch(node -> node.name().equals(command.getFirst()));
    }

    private static List<String> slots(Caller caller) {
        List<String> pairs = names(variable("LSB_MCPU_HOSTS", caller));
        var hosts = new ArrayList<String>();
        for (int at = 0; at + 1 < pairs.size(); at += 2) {
            hosts.addAll(Collections.nCopies(Numbers.parse(pairs.get(at + 1), 0, Short.MAX_VALUE), pairs.get(at)));
        }
        return hosts;
    }

    private static List<String> names(String text) {
        return Stream.of(text.replace("\uFEFF", "").replaceAll("#.*", "").split("\\s+"))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static String variable(String name, Caller caller) {
        return caller.environment()
                .get(name)
                .orElseThrow(() -> new InvalidInputException("this is not inside a job of bsub's"));
    }
}
