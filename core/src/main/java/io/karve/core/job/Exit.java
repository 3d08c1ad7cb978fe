package io.karve.core.job;

/** How a process ended: with a code, or by a signal, which is zero otherwise. */
public record Exit(int code, int signal) {
    public static final Exit SUCCESS = new Exit(0, 0);

    public boolean isSuccess() {
        return code == 0 && signal == 0;
    }

    /** What a shell would report. */
    public int shellStatus() {
        return signal == 0 ? code : 128 + signal;
    }

    @Override
    public String toString() {
        return code + ":" + signal;
    }
}
