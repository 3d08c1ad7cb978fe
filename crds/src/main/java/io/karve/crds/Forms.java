package io.karve.crds;

/** Patterns that several schemas use. They catch typing errors when a resource is applied; jobspec does the parsing. */
public final class Forms {
    public static final String TIME = "^([0-9]+-)?([0-9]+(:[0-9]+){0,2})?$|^(?i:unlimited|infinite|-1)$";
    public static final String TIME_HINT = "minutes, such as 90, or a time such as 1:30:00 or 2-00:00:00";
    public static final String MEMORY = "^[0-9]+([.][0-9]+)?(?i:[kmgtp]i?b?)?$";
    public static final String MEMORY_HINT = "megabytes, such as 500, or a size such as 4G";

    private Forms() {}
}
