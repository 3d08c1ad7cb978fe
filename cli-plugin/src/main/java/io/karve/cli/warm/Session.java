package io.karve.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** One command, from its launcher's introduction until both have ended. */
record Session(User user, Wire control, Program program, Path agent) {
    void run() throws IOException, InterruptedException {
        var launcher = new Launcher(control, user.expectedPumps());
        try (var share = new Share(user.memory())) {
            Introduction introduction = Introduction.read(control, share);
            if (introduction.workingDir().isEmpty()) {
                throw new NeedsOwnProcess("the working folder has been removed");
            }
            serve(introduction, launcher, share);
        } catch (NeedsOwnProcess e) {
            launcher.runAfresh();
            awaitHangUp();
        }
    }

    void refuse(String reason) throws IOException {
        var launcher = new Launcher(control, user.expectedPumps());
        launcher.print(true, ("karve: " + reason + "\n").getBytes(UTF_8));
        launcher.exit(1);
        awaitHangUp();
    }

    /** A connection that is closed with bytes unread is reset, which would kill a launcher that is still writing. */
    private void awaitHangUp() throws IOException {
        control.transferTo(OutputStream.nullOutputStream());
    }

    private void serve(Introduction introduction, Launcher launcher, Share share)
            throws IOException, InterruptedException {
        var caller = new LentCaller(user.uid(), introduction, launcher, share);
        var gateway = new VouchedGateway(agent, user, share);
        // A platform thread, so that one which formats a long listing keeps nobody else from the CPU.
        Thread command = Thread.ofPlatform().daemon().name("command").start(() -> {
            try {
                conclude(introduction, caller, gateway, launcher, share);
            } catch (IOException | InterruptedException | RuntimeException | Error e) {
                control.close();
            }
        });
        // The gateway closes first, so that a step is ended before its input could seem to.
        try (gateway) {
            launcher.listen();
        } finally {
            launcher.abandon();
            command.interrupt();
            command.join();
        }
    }

    private void conclude(
            Introduction introduction, LentCaller caller, VouchedGateway gateway, Launcher launcher, Share share)
            throws IOException, InterruptedException {
        int code = 1;
        try (gateway) {
            code = program.run(introduction.program(), introduction.words(), caller, gateway);
        } catch (NeedsOwnProcess e) {
            if (!share.hasActed()) {
                launcher.runAfresh();
                return;
            }
            caller.err().println("karve: " + e.getMessage());
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            e.printStackTrace(caller.err());
        }
        caller.exit(code);
    }
}
