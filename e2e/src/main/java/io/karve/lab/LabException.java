package io.karve.lab;

/** The lab cannot do what was asked. The message is for the person at the terminal. */
public final class LabException extends RuntimeException {
    public LabException(String message) {
        super(message);
    }
}
