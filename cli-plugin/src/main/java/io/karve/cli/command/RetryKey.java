package io.karve.cli.command;

import java.security.SecureRandom;
import java.util.HexFormat;

/** What makes a repeated call count once. */
public final class RetryKey {
    private RetryKey() {}

    /** 32 random hex digits. */
    public static String next() {
        byte[] key = new byte[16];
        new SecureRandom().nextBytes(key);
        return HexFormat.of().formatHex(key);
    }
}
