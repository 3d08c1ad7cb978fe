package io.karve.cli.dashboard;

import io.karve.cli.command.Caller;
import io.karve.jobspec.value.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;

/** Opens an address without putting it on a command line, which every user of the machine can read. */
final class Browser {
    private Browser() {}

    static void open(String address, Caller caller) {
        Environment variables = caller.environment();
        Predicate<String> isSet = name -> variables.nonEmpty(name).isPresent();
        if (!isSet.test("BROWSER") && !isSet.test("DISPLAY") && !isSet.test("WAYLAND_DISPLAY")) {
            return;
        }
        try {
            // A temporary file can be read by its owner alone.
            Path page = Files.createTempFile("karve-dashboard-", ".html");
            page.toFile().deleteOnExit();
            Files.writeString(
                    page,
                    "<!doctype html><title>Karve</title><meta http-equiv=\"refresh\" content=\"0;url=" + address
                            + "\">\n");
            String program = isSet.test("BROWSER") ? variables.get("BROWSER").orElseThrow() : "xdg-open";
            new ProcessBuilder(program, page.toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            caller.err()
                    .println("dashboard: no browser could be started, so open the address yourself: " + e.getMessage());
        }
    }
}
