package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The calls of Open OnDemand's Slurm adapter, read as it reads them. */
class OnDemandCallsTest extends LabTest {
    private static final String UNIT = "\u001F";
    private static final String RECORD = "\u001E";
    private static final String NAME = "sys/dashboard/sys/bc_desktop";

    private static final List<String> SQUEUE_FIELDS = words("""
            Account JobID BatchHost MinCpus NumCPUs MinTmpDisk NumNodes EndTime Dependency Feature ArrayJobID GroupName
            GroupID OverSubscribe Sockets JobArrayID Cores Name Threads Comment ArrayTaskID TimeLimit TimeLeft MinMemory
            TimeUsed ReqNodes NodeList Command Contiguous QOS Partition PriorityLong Reason StartTime StateCompact State
            UserName UserID Reservation SubmitTime WCKey Licenses ExcNodes CoreSpec Nice SchedNodes SCT WorkDir
            tres-alloc tres-per-node""");

    /** Older releases ask by letter. */
    private static final List<String> SQUEUE_LETTERS = words("""
            %a %A %B %c %C %d %D %e %E %f %F %g %G %h %H %i %I %j %J %k %K %l %L %m %M %n %N %o %O %q %P %Q %r %S %t %T
            %u %U %v %V %w %W %x %X %y %Y %z %Z %b""");

    private static final List<String> SACCT_FIELDS = words("""
            User Group JobId JobName Elapsed ReqMem AllocCPUS ReqCPUS Timelimit State TotalCPU MaxRSS Partition Submit
            Start End ReqTRES AllocTRES""");

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+"));
    }

    /** A count of GPUs ends at a bracket. */
    private static List<String> counts(String line) {
        return words(line.replaceAll("\\(\\S*", ""));
    }

    private static Map<String, String> named(List<String> fields, String line) {
        List<String> values = List.of(line.split(UNIT, -1));
        assertThat(values).hasSameSizeAs(fields);
        return IntStream.range(0, fields.size()).boxed().collect(Collectors.toMap(fields::get, values::get));
    }

    private static Instant time(String text) {
        return OffsetDateTime.parse(text, DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssZ"))
                .toInstant();
    }

    private String call(String command) {
        // The dot keeps a last separator, which Java counts as white space.
        String out = sh.out("TZ=Asia/Tokyo SLURM_TIME_FORMAT=%Y-%m-%dT%H:%M:%S%z " + command + "; echo .");
        return out.substring(0, out.length() - 1);
    }

    private Map<String, String> job(String id) {
        String format =
                SQUEUE_FIELDS.stream().map(field -> field + ":" + UNIT + ",").collect(Collectors.joining());
        List<String> lines = call("squeue --all --states=all --noconvert -O '" + format + "' -j " + id)
                .lines()
                .toList();
        assertThat(lines).hasSize(2).allMatch(line -> line.endsWith(UNIT));
        return named(SQUEUE_FIELDS, lines.getLast().substring(0, lines.getLast().length() - 1));
    }

    private String submitSession(String options) {
        sh.write("script", "#!/bin/bash\ntouch up; sleep 99\n");
        return sh.out("sbatch %s -D $PWD -J %s -o $PWD/output.log -p main -t 01:00:00 --gpus-per-node 1 --export NONE"
                        .formatted(options, NAME)
                + " -w n2 -n 2 --mem 1536M --parsable <script");
    }

    @Test
    void sessionIsFollowedFromHeldToHistory() {
        Instant before = Instant.now().minusSeconds(1);
        String id = submitSession("-H");
        assertThat(job(id))
                .containsAllEntriesOf(Map.of("StateCompact", "PD", "Reason", "JobHeldUser", "StartTime", "N/A"))
                .containsAllEntriesOf(Map.of("NodeList", "", "SchedNodes", "(null)", "NumNodes", "1"));

        call("scontrol release " + id);
        sh.awaitFile("up");
        Map<String, String> job = job(id);
        assertThat(job)
                .containsAllEntriesOf(Map.of("JobID", id, "JobArrayID", id, "Name", NAME, "UserName", sh.user()))
                .containsAllEntriesOf(Map.of("StateCompact", "R", "NodeList", "n2", "Partition", "main"))
                .containsAllEntriesOf(Map.of("NumCPUs", "2", "MinMemory", "1536M", "TimeLimit", "1:00:00"))
                .containsAllEntriesOf(Map.of("WorkDir", sh.dir().toString(), "tres-per-node", "gres/gpu:1"));
        assertThat(job.get("tres-alloc")).contains("cpu=2", "mem=1536M", "gres/gpu=1");
        assertThat(job.get("TimeUsed")).matches("\\d+:\\d\\d");
        assertThat(time(job.get("StartTime"))).isBetween(before, Instant.now());

        List<String> records = List.of(call("squeue --all --states=all --noconvert -o '%s' -j %s"
                        .formatted(RECORD + String.join(UNIT, SQUEUE_LETTERS), id))
                .split(RECORD, -1));
        assertThat(records).hasSize(3);
        assertThat(named(SQUEUE_LETTERS, records.getLast().strip()))
                .containsAllEntriesOf(
                        Map.of("%A", id, "%t", "R", "%N", "n2", "%C", "2", "%j", NAME, "%b", "gres/gpu:1"));

        call("scancel " + id);
        sh.awaitEnd(id);
        assertThat(job(id)).containsEntry("StateCompact", "CA");
        Map<String, String> past = named(
                SACCT_FIELDS,
                call("sacct -P --delimiter '%s' -n --units G --allocations -o %s -j %s -S now-86400 -E now"
                                .formatted(UNIT, String.join(",", SACCT_FIELDS), id))
                        .strip());
        assertThat(past)
                .containsAllEntriesOf(Map.of("JobId", id, "JobName", NAME, "ReqMem", "1.50G", "Timelimit", "01:00:00"));
        assertThat(past.get("State")).startsWith("CANCELLED");
        assertThat(past.get("AllocTRES")).contains("mem=1.50G", "gres/gpu=1");
        assertThat(time(past.get("Submit"))).isBetween(before, Instant.now());
    }

    @Test
    void forgottenJobIsKnownByTheWordsOfTheError() {
        for (String command :
                List.of("squeue --all --states=all --noconvert -j", "scontrol hold", "scontrol release")) {
            assertThat(sh.run(command + " 9999999").err()).contains("Invalid job id specified");
        }
    }

    @Test
    void dashboardCountsNodesCoresAndGpus() {
        submitSession("");
        sh.awaitFile("up");

        assertThat(call("sinfo '-aho %F/%C'").strip()).isEqualTo("1/3/0/4/2/30/0/32");
        assertThat(call("sinfo '-aho %A/%D/%C'").strip()).isEqualTo("1/3/4/2/30/0/32");
        assertThat(call("sinfo -ahNO nodehost:100,gres:512,gresused:512,statelong")
                        .lines()
                        .map(OnDemandCallsTest::counts))
                .hasSize(4)
                .contains(
                        List.of("n1", "gpu:v100:2", "gpu:v100:0", "idle"),
                        List.of("n2", "gpu:v100:2", "gpu:v100:1", "mixed"));
        assertThat(call("sinfo '-ahNO ,nodehost,gres:12,gresused:12'").lines().map(OnDemandCallsTest::counts))
                .contains(List.of("n2", "gpu:v100:2", "gpu:v100:1"));
        assertThat(call("sinfo -ho '" + RECORD + "%c" + UNIT + "%n" + UNIT + "%f'"))
                .contains(RECORD + "8" + UNIT + "n1" + UNIT);
    }

    @Test
    void formsLearnThePartitionsAndAccounts() {
        assertThat(words(call("scontrol show part -o")))
                .allMatch(word -> word.matches("\\w+=.+"))
                .contains(
                        "PartitionName=main", "AllowAccounts=ALL", "QoS=N/A", "MaxTime=UNLIMITED", "MaxNodes=UNLIMITED")
                .anyMatch(word -> word.startsWith("TRES=cpu=32,") && word.contains("gres/gpu=8"));
        assertThat(call("sacctmgr -nP show users withassoc format=account,qos where user=" + sh.user()
                        + " cluster=lab"))
                .isEqualTo("root|normal\n");
    }
}
