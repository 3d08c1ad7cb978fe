package io.karve.e2e.interactive;

import io.karve.e2e.Shell;

/** A real terminal with bash in it: the one pane of a tmux server that has a socket of its own. */
record Pane(Shell sh) implements AutoCloseable {
    private static final String TMUX = "tmux -f /dev/null -S tmux.sock ";

    static Pane open(Shell sh) {
        sh.out("HOME=$PWD SHELL=/bin/bash " + TMUX + "new-session -d -x 120 -y 40 'exec bash --norc' >/dev/null 2>&1");
        return new Pane(sh);
    }

    void type(String line) {
        sh.write("typed", line + "\r");
        sh.out(TMUX + "load-buffer typed \\; paste-buffer");
    }

    /** By tmux's names, such as C-c. */
    void press(String keys) {
        sh.out(TMUX + "send-keys " + keys);
    }

    void resize(int rows, int columns) {
        sh.out(TMUX + "resize-window -y " + rows + " -x " + columns);
    }

    String text() {
        return sh.out(TMUX + "capture-pane -pJ");
    }

    void awaitText(String text) {
        Shell.await("the screen to show " + text, this::text, screen -> screen.contains(text));
    }

    /** Has the command run bash, and gives the job's id at the first prompt. Files name its step and process. */
    String startShell(String command) {
        sh.write(
                "rc",
                "cd %s; echo $SLURM_JOB_ID >job; echo $SLURM_STEP_ID >step; echo $$ >shell; PS1='inside> '; unset HISTFILE"
                        .formatted(sh.dir()));
        type(command + " bash --rcfile " + sh.dir() + "/rc");
        awaitText("inside>");
        return sh.read("job").strip();
    }

    /** Whether a program has switched to the screen that full-screen programs draw on. */
    void awaitFullScreen(boolean on) {
        sh.awaitOutput(TMUX + "display -p '#{alternate_on}'", on ? "1" : "0");
    }

    void kill() {
        sh.out(TMUX + "kill-pane");
    }

    @Override
    public void close() {
        sh.run(TMUX + "kill-server");
    }
}
