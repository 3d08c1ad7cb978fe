package io.karve.protocol.step;

import io.karve.core.job.Attempt;

public record StepId(Attempt attempt, int number) {
    @Override
    public String toString() {
        return attempt.job() + "." + number;
    }
}
