package io.karve.jobspec.value;

/** Values that only have to look right. */
public final class Forms {
    private Forms() {}

    /** The text, if all of it matches the regular expression. */
    public static String require(String text, String form, String complaint) {
        if (!text.matches(form)) {
            throw new InvalidInputException(complaint);
        }
        return text;
    }
}
