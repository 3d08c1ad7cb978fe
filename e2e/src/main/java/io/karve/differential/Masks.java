package io.karve.differential;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Hides what must vary between two runs, and no more. Ids and times keep their widths, so columns are still compared,
 * and ids keep their order and their identity.
 *
 * @param places each folder or host name, and the word that stands for it
 * @param fixtureIds the ids that the file's setup has named
 */
record Masks(Map<String, String> places, List<String> fixtureIds, Instant now) {
    /** Both labs count from here, above every port. */
    static final int FIRST_ID = 70_001;

    private static final Pattern ID = Pattern.compile("(?<!\\d)7\\d{4}(?![\\dKM])");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d");
    private static final Duration NEAR = Duration.ofDays(3);

    static List<String> idsIn(String text) {
        return ID.matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .sorted()
                .toList();
    }

    String apply(String output, List<String> digitMasks) {
        String text = output;
        for (Map.Entry<String, String> place : places.entrySet()) {
            text = text.replaceAll("(?<!\\w)" + Pattern.quote(place.getKey()) + "(?!\\w)", place.getValue());
        }
        text = TIME.matcher(text).replaceAll(time -> isNear(time.group()) ? "YYYY-MM-DDThh:mm:ss" : time.group());
        for (String mask : digitMasks) {
            text = withoutDigits(text, mask);
        }
        List<String> own =
                idsIn(text).stream().filter(id -> !fixtureIds.contains(id)).toList();
        return ID.matcher(text)
                .replaceAll(id -> own.contains(id.group())
                        ? "JOB%02d".formatted(own.indexOf(id.group()) + 1)
                        : "FIX%02d".formatted(fixtureIds.indexOf(id.group()) + 1));
    }

    private boolean isNear(String time) {
        try {
            return Duration.between(LocalDateTime.parse(time).toInstant(ZoneOffset.UTC), now)
                            .abs()
                            .compareTo(NEAR)
                    < 0;
        } catch (DateTimeParseException notATime) {
            return false;
        }
    }

    private static String withoutDigits(String text, String mask) {
        var masked = new StringBuilder(text);
        Pattern.compile(mask, Pattern.MULTILINE).matcher(text).results().forEach(match -> {
            int group = Math.min(1, match.groupCount());
            for (int at = match.start(group); at < match.end(group); at++) {
                if (Character.isDigit(text.charAt(at))) {
                    masked.setCharAt(at, '#');
                }
            }
        });
        return masked.toString();
    }
}
