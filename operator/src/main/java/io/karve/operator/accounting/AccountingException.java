package io.karve.operator.accounting;

/** The database could not be read or written. A write that fails has changed nothing, and can be repeated. */
public final class AccountingException extends RuntimeException {
    AccountingException(String what, Exception cause) {
        super(what + ": " + cause.getMessage(), cause);
    }
}
