package io.karve.cli.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.function.ObjLongConsumer;

/** The lines of a file of any size, without their ends and byte-order marks. */
public final class Lines {
    private static final int LONGEST = 200_000;

    private Lines() {}

    /** Hands over each with its number. By hand, since a BufferedReader would hold a line of any length. */
    public static void each(InputStream bytes, ObjLongConsumer<String> taker) throws IOException {
        Reader text = new InputStreamReader(bytes, UTF_8);
        var line = new StringBuilder();
        char[] buffer = new char[1 << 16];
        char before = 0;
        long number = 1;
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            for (int i = 0; i < count; before = buffer[i++]) {
                if (buffer[i] == '\r' || (buffer[i] == '\n' && before != '\r')) {
                    taker.accept(line.toString(), number++);
                    line.setLength(0);
                } else if (buffer[i] != '\n'
                        && buffer[i] != '\ufeff'
                        && line.append(buffer[i]).length() > LONGEST) {
                    throw new InvalidInputException(
                            "line " + number + ": a line may have at most " + LONGEST + " characters");
                }
            }
        }
        taker.accept(line.toString(), number);
    }
}
