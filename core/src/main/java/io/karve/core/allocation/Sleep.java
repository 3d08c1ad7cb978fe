package io.karve.core.allocation;

/**
 * Why a node is closed although it is planned with, in a plan's time.
 *
 * @param boot what a wake takes; 0 once one has begun
 * @param notBefore when it opens at the earliest
 */
public record Sleep(long boot, long notBefore) {
    public long opensAt(long now) {
        return Math.max(notBefore, now + Math.max(1, boot));
    }
}
