package io.karve.jobspec.pbs;

import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Job ids as PBS writes them: {@code 12.karve}, {@code 12[].karve} for an array, and {@code 12[3].karve} for a subjob. */
public final class PbsId {
    /** Every cluster has this name as a server, so that a file's name is known before the cluster is asked. */
    public static final String SERVER = "karve";

    private static final Pattern FORM = Pattern.compile("(\\d++)(?:\\[([^\\]]*+)])?(?:[.@][A-Za-z][\\w.@:-]*+)?");

    private PbsId() {}

    public static boolean isOne(String text) {
        return FORM.matcher(text).matches();
    }

    /** The server's name may be left out, and may be any. */
    public static JobName parse(String text) {
        Matcher id = FORM.matcher(text);
        if (!id.matches()) {
            throw new InvalidInputException("illegally formed job identifier: " + text);
        }
        return JobName.parse(id.group(1) + (id.group(2) == null || id.group(2).isEmpty() ? "" : "_" + id.group(2)));
    }

    public static String ofJob(JobId id) {
        return id + "." + SERVER;
    }

    public static String ofArray(JobId id) {
        return id + "[]." + SERVER;
    }

    public static String ofTask(ArrayTask task) {
        return task.array() + "[" + task.index() + "]." + SERVER;
    }
}
