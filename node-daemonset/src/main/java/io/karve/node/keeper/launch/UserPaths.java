package io.karve.node.keeper.launch;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Makes a user's paths absolute without touching them. NSS is asked for the home only if a path needs it. */
public final class UserPaths {
    private final Place place;
    private final Owner user;
    private final String workingDir;
    private final @Nullable String home;
    private Users.@Nullable Account account;

    public UserPaths(Place place, Owner user, String workingDir) {
        this(place, user, workingDir, null);
    }

    /** With the home, if that is known. */
    public UserPaths(Place place, Owner user, String workingDir, @Nullable String home) {
        this.home = home;
        this.place = place;
        this.user = user;
        this.workingDir = workingDir;
    }

    public String workingDir() throws IOException {
        return resolve(workingDir.startsWith("/") || isAtHome(workingDir) ? workingDir : "~/" + workingDir);
    }

    public String resolve(String path) throws IOException {
        if (path.startsWith("/")) {
            return path;
        }
        String base =
                !isAtHome(path) ? workingDir() : home != null ? home : account().home();
        String rest = isAtHome(path) ? path.substring(1) : "/" + path;
        return (base.startsWith("/") ? "" : "/")
                + base
                + (base.endsWith("/") && !rest.isEmpty() ? rest.substring(1) : rest);
    }

    /** The given variables, on top of those that the user has after logging in here if that is asked for. */
    public Environment environment(Environment given, boolean login, @Nullable Container container) throws IOException {
        if (container != null) {
            return container.environment(given, login);
        }
        return login ? LoginEnvironment.of(place, user, account()).with(given) : given;
    }

    Users.Account account() throws IOException {
        if (account == null) {
            account = Users.account(place, user);
        }
        return account;
    }

    private static boolean isAtHome(String path) {
        return path.equals("~") || path.startsWith("~/");
    }
}
