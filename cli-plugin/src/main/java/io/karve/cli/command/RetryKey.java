package io.karve.cli.command;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;

/** What makes a repeated call count once. */
public final class RetryKey {
    private RetryKey() {}

    /** 32 random hex digits. */
    public static String next() {
        // SecureRandom reads the same device, after loading the security providers, which a fresh JVM is slow to do.
        try (var random = new FileInputStream("/dev/urandom")) {
            byte[] key = new byte[16];
            new DataInputStream(random).readFully(key);
            return HexFormat.of().formatHex(key);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
