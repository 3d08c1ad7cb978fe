package io.karve.crds;

/** The names that all of Karve's resources share. */
public final class KarveApi {
    public static final String GROUP = "karve.io";
    public static final String VERSION = "v1";
    public static final String CATEGORY = "karve";

    private KarveApi() {}
}
