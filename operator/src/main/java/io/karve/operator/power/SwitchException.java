package io.karve.operator.power;

/** Its message follows a node's name or state. */
final class SwitchException extends Exception {
    SwitchException(String problem) {
        super(problem);
    }
}
