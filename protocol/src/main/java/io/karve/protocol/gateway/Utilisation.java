package io.karve.protocol.gateway;

import java.time.Instant;
import java.util.List;

/** Days or months of UTC, the oldest first. The last ends now. */
public record Utilisation(List<Period> periods) {
    /** All as amounts times seconds. What is out was down, drained, silent or in maintenance. */
    public record Period(Instant from, Amounts used, Amounts out, Amounts capacity) {}
}
