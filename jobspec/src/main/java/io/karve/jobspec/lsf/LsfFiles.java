package io.karve.jobspec.lsf;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the options that name a job's files and folder. */
final class LsfFiles {
    private static final Pattern PERCENT = Pattern.compile("%[JI]?");

    private LsfFiles() {}

    static void read(CommandLine line, boolean isArray, Needs needs) {
        var _ = line.last(BsubOption.FOLDER.flag(), folder -> {
            if (folder.matches("(?s).*%[A-Z].*")) {
                throw new InvalidInputException(
                        "patterns are not supported in a folder; let the script make and enter it");
            }
            needs.set(Field.WORKING_DIR, folder);
            return folder;
        });
        var _ = line.last(BsubOption.INPUT.flag(), file -> set(Field.INPUT, file, isArray, needs));
        var appended = new ArrayList<String>();
        var overwritten = new ArrayList<String>();
        for (Field<String> field : List.of(Field.OUTPUT, Field.ERROR)) {
            Flag append = (field == Field.OUTPUT ? BsubOption.OUTPUT : BsubOption.ERROR).flag();
            Flag anew = (field == Field.OUTPUT ? BsubOption.OUTPUT_ANEW : BsubOption.ERROR_ANEW).flag();
            line.lastOf(append, anew)
                    .ifPresent(given -> (given.flag().equals(anew) ? overwritten : appended)
                            .add(given.parse(file -> set(field, file, isArray, needs))));
        }
        // A job opens both files in one way. That makes no difference to a file with its id in the name.
        appended.removeIf(LsfFiles::isNew);
        overwritten.removeIf(LsfFiles::isNew);
        if (!appended.isEmpty() || !overwritten.isEmpty()) {
            needs.set(Field.OPEN_MODE, appended.isEmpty() ? "truncate" : "append");
        }
        if (!appended.isEmpty() && !overwritten.isEmpty()) {
            needs.warnings.add("both files are appended to, since one of them is; use -oo with -eo to overwrite");
        }
    }

    private static boolean isNew(String file) {
        return file.equals("/dev/null") || file.endsWith("/") || (file.contains("%J") && file.contains("%I"));
    }

    private static String set(Field<String> field, String file, boolean isArray, Needs needs) {
        if (file.contains("\\")) {
            throw new InvalidInputException("a file's name cannot have a backslash");
        }
        String pattern = PERCENT.matcher(file).replaceAll(letter -> switch (letter.group()) {
            case "%J" -> "%A";
            case "%I" -> isArray ? "%a" : "0";
            default -> "%%";
        });
        boolean isFolder = file.endsWith("/") && field != Field.INPUT;
        needs.set(field, isFolder ? pattern + number(isArray) + (field == Field.OUTPUT ? ".out" : ".err") : pattern);
        return isArray ? file : file.replace("%J", "%J%I");
    }

    /** The part of a name that tells one job's file from another's. */
    static String number(boolean isArray) {
        return isArray ? "%A_%a" : "%A";
    }
}
