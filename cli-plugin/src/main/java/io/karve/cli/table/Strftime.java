package io.karve.cli.table;

import io.karve.jobspec.value.Numbers;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** C's time formats, in the C locale. As there, an unknown conversion is printed as it stands. */
final class Strftime {
    private static final Pattern CONVERSION = Pattern.compile("%([-_0^]?)[EO]?(.)");

    private Strftime() {}

    static String format(String pattern, ZonedDateTime time) {
        return CONVERSION.matcher(pattern).replaceAll(found -> {
            String text = convert(found.group(2).charAt(0), time);
            return Matcher.quoteReplacement(text == null ? found.group() : flagged(found.group(1), text));
        });
    }

    private static String flagged(String flag, String text) {
        return switch (flag) {
            case "-" -> text.replaceFirst("^[0 ]+(?=\\d+$)", "");
            case "_" -> text.replaceFirst("^0(?=\\d+$)", " ");
            case "0" -> text.replaceFirst("^ (?=\\d$)", "0");
            case "^" -> text.toUpperCase(Locale.ROOT);
            default -> text;
        };
    }

    private static @Nullable String convert(char letter, ZonedDateTime time) {
        int weekday = time.getDayOfWeek().getValue();
        return switch (letter) {
            case 's' -> Long.toString(time.toEpochSecond());
            case 'u' -> Integer.toString(weekday);
            case 'w' -> Integer.toString(weekday % 7);
            case 'U' -> Numbers.padded((time.getDayOfYear() + 6 - weekday % 7) / 7, 2);
            case 'W' -> Numbers.padded((time.getDayOfYear() + 7 - weekday) / 7, 2);
            case 'V' -> Numbers.padded(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
            case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
            case 'g' -> Numbers.padded(time.get(IsoFields.WEEK_BASED_YEAR) % 100, 2);
            case 'C' -> Integer.toString(time.getYear() / 100);
            case 'P' -> time.getHour() < 12 ? "am" : "pm";
            case 'Z' -> byJava("z", time).replaceFirst("^Z$", "UTC");
            case 'n' -> "\n";
            case 't' -> "\t";
            case '%' -> "%";
            default -> {
                String pattern = javaPattern(letter);
                yield pattern.isEmpty() ? null : byJava(pattern, time);
            }
        };
    }

    private static String byJava(String pattern, ZonedDateTime time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
    }

    private static String javaPattern(char letter) {
        return switch (letter) {
            case 'a' -> "EEE";
            case 'A' -> "EEEE";
            case 'b', 'h' -> "MMM";
            case 'B' -> "MMMM";
            case 'c' -> "EEE MMM ppd HH:mm:ss uuuu";
            case 'd' -> "dd";
            case 'D', 'x' -> "MM/dd/uu";
            case 'e' -> "ppd";
            case 'F' -> "uuuu-MM-dd";
            case 'H' -> "HH";
            case 'I' -> "hh";
            case 'j' -> "DDD";
            case 'k' -> "ppH";
            case 'l' -> "pph";
            case 'm' -> "MM";
            case 'M' -> "mm";
            case 'p' -> "a";
            case 'r' -> "hh:mm:ss a";
            case 'R' -> "HH:mm";
            case 'S' -> "ss";
            case 'T', 'X' -> "HH:mm:ss";
            case 'y' -> "uu";
            case 'Y' -> "uuuu";
            case 'z' -> "xx";
            default -> "";
        };
    }
}
