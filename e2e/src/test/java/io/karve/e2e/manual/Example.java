package io.karve.e2e.manual;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A block of shell commands in the manual. A line that ends in "# fails" must fail, and one that ends in "# until Ctrl-C"
 * must still be running after some seconds. A block after the comment "not run: REASON" is no example.
 *
 * @param shown the lines of the text block that follows at once, each of which the commands must print
 */
record Example(String commands, List<String> shown) {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^(<!-- not run: [^\n]+ -->\n)?```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?");

    static List<Example> allOn(String page) {
        return BLOCK.matcher(page)
                .results()
                .filter(block -> block.group(1) == null)
                .map(block -> new Example(
                        block.group(2),
                        Objects.toString(block.group(3), "").lines().toList()))
                .toList();
    }

    /** For a bash that stops at the first failure. */
    String script() {
        return commands.replaceAll("(?m)^(.+?) +# fails$", "if $1; then echo 'that should have failed'; false; fi")
                .replaceAll("(?m)^(.+?) +# until Ctrl-C$", "timeout 10 $1 || ((\\$? == 124))");
    }
}
