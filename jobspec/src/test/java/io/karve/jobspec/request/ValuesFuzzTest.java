package io.karve.jobspec.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.karve.jobspec.cron.CronSchedule;
import io.karve.jobspec.cron.Crontab;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.BindMounts;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.CpuBind;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.TimeLimit;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read prints as text that reads as the same. These inputs are also where ./dev accept fuzz starts from. */
class ValuesFuzzTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2027-03-27T12:00+01:00[Europe/Berlin]");

    private static <T> T readsBack(Function<String, T> parser, String text) {
        T value = parser.apply(text);
        assertThatCode(() -> assertThat(parser.apply(value.toString())).isEqualTo(value))
                .doesNotThrowAnyException();
        return value;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"n1", "n[1-4,7],gpu[01-02] login.site", "r[1-2]n[098-101]-ib", "n9,n010,n11", "r[1-9999][1]"})
    void hostLists(String text) {
        HostList list = readsBack(HostList::parse, text);
        assertThat(HostList.sorted(list.names()).names()).hasSize(new HashSet<>(list.names()).size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"python:3.12", "registry.example.org:5000#team/solver:1.2", "registry.example.org/a/b"})
    void imageNames(String text) {
        readsBack(ImageName::parse, text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/data", "/data:/in:ro,out:/out", "./a/../b:/c:rw", "/a : /c :rw"})
    void bindMounts(String text) {
        readsBack(BindMounts::parse, text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"@daily", "30 2 * * *", "*/15 1-5,9 29 feb mon-fri"})
    void schedules(String text) {
        assertThat(CronSchedule.parse(text).after(NOW.toInstant(), NOW.getZone()))
                .isAfter(NOW.toInstant());
    }

    @ParameterizedTest
    @ValueSource(strings = {"A=1\r\n#SCRON -t 5 -J a\n@hourly echo $A\n\n# why\n0 3 * * sun ./b\n"})
    void crontabs(String text) {
        assertThat(Crontab.parse(text)).hasSizeLessThanOrEqualTo(Crontab.MOST_ENTRIES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "5:30", "1:02:03", "2-", "2-3:04:05", "UNLIMITED", "1d2h30m4s"})
    void timeLimits(String text) {
        TimeLimit limit = readsBack(TimeLimit::parse, text);
        assertThat(TimeLimit.parse(limit.compact())).isEqualTo(limit);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "now+2weeks",
                "teatime",
                "4:30 pm",
                "01/31/27-14:00:05",
                "2027-03-28T02:30",
                "2027-01-31T14:00:00+01:00"
            })
    void moments(String text) {
        readsBack(Moment::parse, text);
        JobRequest fixed = JobRequest.EMPTY.with(Field.BEGIN, text).withTimesAsOf(NOW);
        assertThat(fixed.withTimesAsOf(NOW.plusDays(3))).isEqualTo(fixed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4096", "4G", "1.5 TiB", ".5kb"})
    void sizes(String text) {
        assertThat(readsBack(Memory::parse, text).bytes()).isNotNegative();
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "0-99", "[1,3,10-99:2]%4", "5-999:7,6-999:11"})
    void arrays(String text) {
        ArraySpec array = readsBack(ArraySpec::parse, text);
        ArrayTask first = array.firstTask(new JobId(12));
        assertThat(readsBack(ArrayTask::parse, first.toString())).isEqualTo(first);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0-3,8", "1048576"})
    void indexSets(String text) {
        readsBack(IndexSet::parse, text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"12", "12_3", "12_[4-9:2,20]", "12_*"})
    void jobNames(String text) {
        readsBack(JobName::parse, text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "afterok:1:2_3,after:3+10",
                "afterany:prepare?singleton?aftercorr:4_*",
                "12",
                "afternotok:7",
                "2?2"
            })
    void dependencies(String text) {
        readsBack(Dependency::parse, text).terms().forEach(Dependency.Term::id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ib&(zen3|zen4)", "((a,b) | kubernetes.io/arch=arm64)"})
    void constraints(String text) {
        Constraint constraint = readsBack(Constraint::parse, text);
        assertThat(constraint.matches(Set.of())).isEqualTo(constraint.equals(Constraint.NONE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%x-%6j.out", "~/%u/%A_%a.%N.%n.%t.%s.%J%%", "a\\%j"})
    void fileNames(String text) {
        String pattern = JobRequest.EMPTY.with(Field.OUTPUT, text).output().orElseThrow();
        var here = new FileNames(new JobId(12), "a$1\\", "ada", "n1.site", 0, 0, 0, null);
        var there = new FileNames(new JobId(12), "a$1\\", "ada", "n2.site", 1, 0, 1, null);
        assertThat(here.expand(pattern).equals(there.expand(pattern))).isNotEqualTo(FileNames.differsByNode(pattern));
    }

    @ParameterizedTest
    @ValueSource(strings = {"v,cores", "map_cpu:0,2,4*2", "mask_cpu:0x3,0xc*3"})
    void cpuBindings(String text) {
        CpuBind bind = CpuBind.parse(text);
        assertThat(bind.masks()).noneMatch(IndexSet::isEmpty);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALL,MODE=fast", "PATH,A='x,y',B=\"z\"", "NONE"})
    void exports(String text) {
        Environment exported = Export.parse(text).from(Environment.of(Map.of("PATH", "/bin")));
        assertThat(Environment.fromBytes(exported.toBytes())).isEqualTo(exported);
    }

    /** As a Job's spec gives them, here one on a line. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "nodes=2-4\ntasks=8\ntasksPerNode=2\ncpusPerTask=3\npartition=a,b\nnice=-5\nopenMode=app",
                "gpusPerNode=v100:2\ngpus=4\ngpusPerTask=1\ngpuBind=mask_gpu:0x3*2,c\ncpusPerGpu=2\nmemoryPerGpu=1G",
                "gres=scratch:100G,fpga\nlicenses=ansys:4,matlab\nswitches=1@30:00\nhint=nomultithread\ntasksPerGpu=2",
                "distribution=plane=2:fcyclic,Pack\nsignal=B:USR1@120\nmailType=ALL,ARRAY_TASKS\nmailUser=a@b c\nhold=yes"
            })
    void fields(String text) {
        var fields = new HashMap<String, String>();
        text.lines().map(line -> line.split("=", 2)).forEach(pair -> fields.put(pair[0], pair[pair.length - 1]));
        JobRequest request = JobRequest.fromMap(fields);
        assertThatCode(() -> {
                    assertThat(JobRequest.fromMap(request.toMap())).isEqualTo(request);
                    var _ = request.gpus().objection();
                })
                .doesNotThrowAnyException();
    }
}
