package io.karve.node.agent.environment;

import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the variables that a site sets in every job and task on a node. */
public final class SiteVariables {
    private static final Pattern SETTING = Pattern.compile("([A-Za-z_]\\w*)=([^\\x00]*)");

    private SiteVariables() {}

    /** A line is NAME=value, a comment or blank. The value is the rest of the line, with nothing expanded. */
    public static Environment read(Path file) throws IOException {
        var variables = new LinkedHashMap<String, String>();
        List<String> lines = Files.readAllLines(file);
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).stripLeading();
            Matcher setting = SETTING.matcher(line);
            if (setting.matches()) {
                variables.put(setting.group(1), setting.group(2));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw new InvalidInputException(
                        file + " line " + (i + 1) + ": write NAME=value, or start a comment with #");
            }
        }
        return Environment.of(variables);
    }
}
