package io.karve.jobspec.value;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The signals of Linux that have a name, with their numbers on x86 and Arm. */
public enum Signal {
    HUP(1, "Hangup"),
    INT(2, "Interrupt"),
    QUIT(3, "Quit"),
    ILL(4, "Illegal instruction"),
    TRAP(5, "Trace/breakpoint trap"),
    ABRT(6, "Aborted"),
    BUS(7, "Bus error"),
    FPE(8, "Floating point exception"),
    KILL(9, "Killed"),
    USR1(10, "User defined signal 1"),
    SEGV(11, "Segmentation fault"),
    USR2(12, "User defined signal 2"),
    PIPE(13, "Broken pipe"),
    ALRM(14, "Alarm clock"),
    TERM(15, "Terminated"),
    CONT(18, "Continued"),
    STOP(19, "Stopped (signal)"),
    TSTP(20, "Stopped"),
    URG(23, "Urgent I/O condition"),
    XCPU(24, "CPU time limit exceeded"),
    XFSZ(25, "File size limit exceeded"),
    WINCH(28, "Window changed"),
    SYS(31, "Bad system call");

    private static final int HIGHEST = 64;

    private final int number;
    private final String description;

    Signal(int number, String description) {
        this.number = number;
        this.description = description;
    }

    /** The number of USR1, sigusr1 or 10. */
    public static int parse(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        for (Signal signal : values()) {
            if (signal.name().equals(name)) {
                return signal.number;
            }
        }
        if (!name.matches("\\d+")) {
            throw new InvalidInputException("expected a signal such as TERM, USR1 or 15");
        }
        return Numbers.parse(name, 1, HIGHEST);
    }

    public static Optional<Signal> of(int number) {
        return Stream.of(values()).filter(signal -> signal.number == number).findFirst();
    }

    /** USR1, or the number of one that has no name. */
    public static String nameOf(int number) {
        return of(number).map(Signal::name).orElse(Integer.toString(number));
    }

    /** In the C library's words, such as "Segmentation fault". */
    public static String describe(int number) {
        return of(number).map(signal -> signal.description).orElse("Signal " + number);
    }

    public int number() {
        return number;
    }
}
