package io.karve.cli.table;

/** A column that users can ask for in a format. */
public interface Column extends Datum {
    Label label();

    /** The end of a value that stays when it is cut. */
    default String keptOf(String value) {
        return "";
    }
}
