package io.karve.node.keeper.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The variables that a user has after logging in to this node. */
final class LoginEnvironment {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    // Profiles print greetings, so the variables follow a mark.
    private static final String MARK = "karve-login-environment";
    private static final String PRINT = "/usr/bin/printf '\\0" + MARK + "\\0'; exec /usr/bin/env -0";
    private static final Set<String> OF_THAT_SHELL = Set.of("_", "SHLVL", "PWD", "OLDPWD");

    private LoginEnvironment() {}

    static Environment of(Place place, Owner user, Users.Account account) {
        String name = account.owner().name();
        var start = Environment.of(Map.of(
                "HOME",
                account.home(),
                "USER",
                name,
                "LOGNAME",
                name,
                "SHELL",
                account.shell(),
                "PATH",
                CommandPath.DEFAULT));
        var script = ShellScript.as(user).line("cd -- %s 2>/dev/null", account.home());
        if (account.shell().endsWith("csh")) {
            // These shells take -l only as their one argument.
            script.line("exec <<'END'\n" + PRINT + "\nEND").exec(start, List.of(account.shell(), "-l"));
        } else {
            script.exec(start, List.of(account.shell(), "-l", "-c", PRINT));
        }
        String problem;
        try {
            Errand login = Errand.run(place, script, PATIENCE, "it");
            byte[] printed = login.output().array();
            int mark = new String(printed, ISO_8859_1).indexOf("\0" + MARK + "\0");
            if (mark >= 0) {
                return Environment.fromBytes(Arrays.copyOfRange(printed, mark, printed.length))
                        .without(OF_THAT_SHELL::contains);
            }
            problem = "it ended early (" + login.exit() + ") " + login.error();
        } catch (IOException e) {
            problem = String.valueOf(e.getMessage());
        }
        throw new InvalidInputException("the login shell of " + name + ", " + account.shell()
                + ", gave no environment: " + problem.strip() + "; check its profile, or submit with --export=ALL");
    }
}
