package io.karve.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The database of a lab with several replicas. Its folder is outside the private one, since root's runs as nobody. */
record LabPostgres(Layout lab, Settings settings) {
    private static final int ATTEMPTS = 10;

    Daemon daemon() {
        return new Daemon(lab, "postgres");
    }

    /** After a SIGKILL it refuses to start until the last of its old processes has been reaped. */
    void start() throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            try {
                startOnce();
                return;
            } catch (LabException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private void startOnce() throws IOException, InterruptedException {
        launch();
        daemon().await(() -> Settings.answers(settings.databasePort()));
    }

    void launch() throws IOException {
        daemon().start(
                        List.of(
                                Layout.checkout()
                                        .resolve("e2e/scripts/postgres")
                                        .toString(),
                                lab.database().toString(),
                                Integer.toString(settings.databasePort())),
                        Map.of("PGPASSWORD", password()));
    }

    Map<String, String> operatorVariables() throws IOException {
        return Map.of(
                "KARVE_DATABASE_URL",
                "jdbc:postgresql://127.0.0.1:" + settings.databasePort() + "/postgres",
                "KARVE_DATABASE_USER",
                "karve",
                "KARVE_DATABASE_PASSWORD",
                // As in a Secret that was made from a file.
                password() + "\n");
    }

    private String password() throws IOException {
        Path file = lab.secret("postgres.password");
        if (!Files.exists(file)) {
            Files.writeString(file, UUID.randomUUID().toString());
        }
        return Files.readString(file);
    }
}
