package io.karve.jobspec.lsf;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a site's lsf.conf says about memory. Tools such as dask-jobqueue and Nextflow read the same file.
 *
 * @param unit LSF_UNIT_FOR_LIMITS as one letter; empty where it is not set
 * @param perTask RESOURCE_RESERVE_PER_TASK
 */
public record LsfConf(String unit, boolean perTask) {
    public static final LsfConf NONE = new LsfConf("", false);

    private static final Pattern SETTING =
            Pattern.compile("(?m)^\\h*+(LSF_UNIT_FOR_LIMITS|RESOURCE_RESERVE_PER_TASK)\\h*+=\\h*+\"?(\\w*+)");

    public static LsfConf parse(String text) {
        LsfConf conf = NONE;
        for (Matcher setting = SETTING.matcher(text.replace("\uFEFF", "")); setting.find(); ) {
            String value = setting.group(2).toUpperCase(Locale.ROOT);
            if (!setting.group(1).equals("LSF_UNIT_FOR_LIMITS")) {
                conf = new LsfConf(conf.unit, value.startsWith("Y"));
            } else if (value.matches("[KMGTP]B?")) {
                conf = new LsfConf(value.substring(0, 1), conf.perTask);
            } else {
                throw new InvalidInputException("LSF_UNIT_FOR_LIMITS must be one of KB, MB, GB, TB and PB");
            }
        }
        return conf;
    }

    /** A number without a unit is in the site's, or else in megabytes. */
    Memory size(String text) {
        return Memory.parse(isBare(text) ? text.strip() + unit : text);
    }

    static boolean isBare(String size) {
        return size.strip().matches("[\\d.]+");
    }
}
