package io.karve.jobspec.script;

import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a directive into words much as a shell would, and undoes what word processors and web pages do to them. */
final class DirectiveWords {
    /** A hyphen, or one of the dashes that it turns into when pasted. */
    static final String DASH = "[\\p{Pd}\u2212]";

    private static final int MAX_LENGTH = 16_384;
    private static final String DOUBLE_QUOTES = "\"\u201c\u201d\u201e";
    private static final String SINGLE_QUOTES = "'\u2018\u2019";
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\w+|\\{[^}]*}?|\\([^)]*\\)?)");
    private static final Pattern BEFORE_VALUE = Pattern.compile("|=|-\\w|--[\\w-]+=");
    private static final Pattern FLAG_START = Pattern.compile(DASH + "\\D");
    private static final Pattern FLAG = Pattern.compile("(" + DASH + "{1,2})([^=]*)(.*)", Pattern.DOTALL);

    private final String text;
    private final Translation translation;
    private int at;

    private DirectiveWords(String text, Translation translation) {
        this.translation = translation;
        this.text = text;
    }

    static List<String> split(String directive, Translation translation) {
        if (directive.length() > MAX_LENGTH) {
            throw new InvalidInputException("a directive has at most " + MAX_LENGTH + " characters");
        }
        return new DirectiveWords(directive, translation).words();
    }

    private List<String> words() {
        var words = new ArrayList<String>();
        while (skipBlanks()) {
            words.add(atFlag() ? withSpacedValue(withPlainDashes(word())) : word());
        }
        return words;
    }

    /** Takes in the value of {@code --name = x}, {@code --name= x} and {@code -J = x}. */
    private String withSpacedValue(String flag) {
        boolean endsOpen = flag.indexOf('=') == flag.length() - 1 && text.charAt(at - 1) == '=';
        boolean isBare = flag.startsWith("--") ? !flag.contains("=") : flag.length() == 2;
        if (isBare && skipBlanks() && text.charAt(at) == '=') {
            at++;
            return (flag.startsWith("--") ? flag + "=" : flag) + nextValue();
        }
        return endsOpen ? flag + nextValue() : flag;
    }

    private String nextValue() {
        return skipBlanks() && !atFlag() ? word() : "";
    }

    /** Quoted, a word is a value whatever it starts with. A dash before a digit is a minus. */
    private boolean atFlag() {
        return FLAG_START.matcher(text).region(at, text.length()).lookingAt();
    }

    /** Returns whether a word follows, and not a comment or the line's end. */
    private boolean skipBlanks() {
        while (at < text.length() && isBlank(text.charAt(at))) {
            at++;
        }
        return at < text.length() && text.charAt(at) != '#';
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    private String word() {
        int start = at;
        var word = new StringBuilder();
        String closers = "";
        while (at < text.length() && (!closers.isEmpty() || !(isBlank(text.charAt(at)) || text.charAt(at) == '#'))) {
            char c = text.charAt(at++);
            if (closers.indexOf(c) >= 0) {
                closers = "";
            } else if (closers.equals(SINGLE_QUOTES)) {
                word.append(c);
            } else if (c == '\\' && at < text.length()) {
                word.append(text.charAt(at++));
            } else if (c == '$') {
                word.append(dollar(word));
            } else if (closers.isEmpty() && (DOUBLE_QUOTES + SINGLE_QUOTES).indexOf(c) >= 0) {
                closers = DOUBLE_QUOTES.indexOf(c) >= 0 ? DOUBLE_QUOTES : SINGLE_QUOTES;
            } else if (closers.isEmpty() && c == '<' && text.indexOf('>', at) >= 0) {
                throw new InvalidInputException(text.substring(start, text.indexOf('>', at) + 1)
                        + " has a placeholder; put your own value in its place");
            } else {
                word.append(c);
            }
        }
        if (!closers.isEmpty()) {
            throw new InvalidInputException("the quote in " + text.substring(start) + " is never closed");
        }
        return word.toString();
    }

    private String dollar(CharSequence before) {
        Matcher variable = VARIABLE.matcher(text).region(at - 1, text.length());
        if (!variable.lookingAt()) {
            return "$";
        }
        if (translation.variables().contains(variable.group().replaceAll("[${}]", ""))) {
            at = variable.end();
            return variable.group();
        }
        boolean isHome = variable.group().equals("$HOME") || variable.group().equals("${HOME}");
        if (!isHome || !BEFORE_VALUE.matcher(before).matches()) {
            throw new InvalidInputException("directives do not expand variables such as " + variable.group()
                    + "; give this option on the command line"
                    + (translation.dialect() == Dialect.SLURM ? ", or use %u, %j or %x in a file name" : ""));
        }
        at = variable.end();
        return "~";
    }

    private String withPlainDashes(String word) {
        Matcher flag = FLAG.matcher(word);
        if (!flag.matches()) {
            return word;
        }
        String name = flag.group(2).replaceAll(DASH, "-");
        // An editor may have made one long dash of two hyphens, or of one.
        boolean isLong = flag.group(1).length() == 2
                || (!flag.group(1).equals("-")
                        && name.length() > 2
                        && translation.parser().knows("--" + name));
        return isLong ? "--" + name + flag.group(3) : "-" + word.substring(1);
    }
}
