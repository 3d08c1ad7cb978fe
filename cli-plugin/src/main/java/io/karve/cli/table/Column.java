package io.karve.cli.table;

/** A column that users can ask for in a format. */
public interface Column extends Datum {
    Label label();
}
