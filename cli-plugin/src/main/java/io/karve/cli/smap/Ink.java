package io.karve.cli.smap;

/** How text is set off. Whatever an ink says, a letter or a word says too. */
enum Ink {
    PLAIN("0"),
    BOLD("1"),
    REVERSE("7"),
    RED("1;31"),
    GREEN("32"),
    YELLOW("33"),
    MAGENTA("35"),
    CYAN("36");

    private final String code;

    Ink(String code) {
        this.code = code;
    }

    String on(String text, boolean colours) {
        boolean isShown = colours ? this != PLAIN : this == BOLD || this == REVERSE;
        return isShown ? "\033[" + code + "m" + text + "\033[m" : text;
    }
}
