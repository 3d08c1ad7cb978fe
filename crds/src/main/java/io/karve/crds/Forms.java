package io.karve.crds;

/** Patterns that catch typing errors when a resource is applied. Each lets through all that jobspec's parser reads. */
public final class Forms {
    public static final String TIME =
            "(?i)^([0-9]+(-|-[0-9]+)?(:[0-9]+){0,2}|([0-9]+[dhms]){1,4}|unlimited|infinite|-1)$";
    public static final String TIME_HINT = "minutes, such as 90, or a time such as 1:30:00, 2-00:00:00 or 1h30m";
    public static final String MEMORY = "(?i)^([0-9]+[.]?[0-9]*|[.][0-9]+) ?([kmgtp]i?b?)?$";
    public static final String MEMORY_HINT = "megabytes, such as 500, or a size such as 4G";
    public static final String NODES = "^0*[1-9][0-9]*(-[0-9]+)?$";
    public static final String GPUS = "(?i)^([a-z0-9_.+-]+:[0-9]+|[a-z0-9_.+][a-z0-9_.+-]*)$";

    private Forms() {}
}
