package io.karve.cli.joboptions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.OptionValues;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/** The files that options name, which a command reads where it runs. */
public final class OptionFiles {
    private static final int MOST_BYTES = 1 << 20;

    private OptionFiles() {}

    public static byte[] read(String file, Caller caller) throws IOException {
        byte[] bytes = caller.read(file, MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new InvalidInputException(file + " is larger than 1 MB, which is the limit");
        }
        return bytes;
    }

    /** The names in a file, in its order, as a host list. */
    public static String hosts(String file, Caller caller) throws IOException {
        String text = new String(read(file, caller), UTF_8).replaceAll("#.*|\uFEFF", "");
        return InvalidInputException.at(file, () -> HostList.parse(text)).toString();
    }

    /** The nodes to use and to exclude, where the flag that counts names a file of them. */
    public static CommandLine hostsOf(CommandLine line, Caller caller) throws IOException {
        var last = new LinkedHashMap<Flag, Given>();
        for (Given given : line.flags()) {
            last.put(
                    given.flag().equals(JobOption.NODE_FILE.flag()) ? JobOption.NODE_LIST.flag() : given.flag(), given);
        }
        var read = new ArrayList<Given>();
        for (Map.Entry<Flag, Given> flag : last.entrySet()) {
            if (OptionValues.namesHostFile(flag.getValue())) {
                read.add(new Given(flag.getKey(), hosts(flag.getValue().value(), caller)));
            }
        }
        return new CommandLine(read, line.operands());
    }

    public static CommandLine withHosts(CommandLine line, Caller caller) throws IOException {
        return hostsOf(line, caller).over(line);
    }
}
