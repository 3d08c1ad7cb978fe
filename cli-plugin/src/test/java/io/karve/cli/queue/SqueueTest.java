package io.karve.cli.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.jobs.JobColumn;
import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqueueTest {
    private final Site site = new Site();
    private final Terminal terminal = new Terminal(site);

    private String squeue(String... args) {
        return terminal.output(new Squeue(), args);
    }

    @Test
    void listsLiveJobsByPartitionStateAndPriority() {
        assertThat(squeue()).isEqualTo("""
                             JOBID PARTITION     NAME     USER ST       TIME  NODES NODELIST(REASON)
                                 8      main     wide     root PD       0:00      4 (Resources)
                                 9      main    wide2     root PD       0:00      3 (Priority)
                                 6      main a-very-l     root  R       0:05      1 n1
                                 7      main      big     root  R       0:05      2 n[2-3]
                                10     short     held      ada PD       0:00      1 (JobHeldUser)
                """);
    }

    @Test
    void longListingCutsStatesAndNeverTimes() {
        assertThat(squeue("-l", "-t", "all", "-j", "1,3,4,7")).isEqualTo("""
                Sat Jan 02 09:23:58 2027
                             JOBID PARTITION     NAME     USER    STATE       TIME TIME_LIMI  NODES NODELIST(REASON)
                                 4      main tocancel     root CANCELLE       0:02 UNLIMITED      1 n1
                                 1      main    okjob     root COMPLETE       0:02     10:00      2 n[1-2]
                                 3      main     wrap     root   FAILED       0:02 UNLIMITED      1 (NonZeroExitCode)
                                 7      main      big     root  RUNNING       0:05 2-03:00:00      2 n[2-3]
                """);
    }

    @Test
    void startListsWaitingJobsSoonestFirst() {
        assertThat(squeue("--start")).isEqualTo("""
                             JOBID PARTITION     NAME     USER ST          START_TIME  NODES SCHEDNODES           NODELIST(REASON)
                                 9      main    wide2     root PD 2027-01-04T12:23:53      3 n[2-4]               (Priority)
                                 8      main     wide     root PD                 N/A      4 (null)               (Resources)
                                10     short     held      ada PD                 N/A      1 (null)               (JobHeldUser)
                """);
    }

    @Test
    void aColumnReadsAndSortsTheSameFromTheBriefFormAsFromTheWhole() {
        for (JobColumn column : JobColumn.ALL) {
            if (column.isInBrief() && !column.label().names().isEmpty()) {
                String name = column.label().names().split(" ", 2)[0];
                site.calls.clear();
                String brief = squeue("-O", name, "-S", name);
                assertThat(((GatewayCall.ListJobs) site.calls.getFirst()).brief())
                        .isTrue();
                assertThat(brief).as(name).isEqualTo(squeue("-O", name, "-S", name, "-j", "6,7,8,9,10"));
            }
        }
    }

    @Test
    void asksForAPlanOnlyWhenItIsPrintedOrSortedBy() {
        squeue();
        squeue("-o", "%S");
        squeue("-S", "e");
        assertThat(site.calls)
                .extracting(call -> ((GatewayCall.ListJobs) call).estimates())
                .containsExactly(false, true, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -u ada; 10
            -u 1000,nobody; 10
            --me; 8 9 6 7
            -p short; 10
            -p nope; ''
            -n big,wide; 8 7
            -w n[1-2]; 6 7
            -t pd,cd; 1 8 9 10
            -t RUNNING,suspended; 6 7
            -t S; ''
            -j 1; ''
            -j 1 -t all; 1
            -j 6 -u ada; ''
            -j 98,99; ''
            -j 6 -j 7; 6 7
            -S -i; 10 9 8 7 6
            -S -C,i; 7 9 8 6 10
            -S l; 8 10 6 7 9
            -S t,j; 10 8 9 6 7
            """)
    void filtersAndSorts(String options, String ids) {
        assertThat(squeue(("-ho%i " + options).split(" ")).replace('\n', ' ').strip())
                .isEqualTo(ids);
    }

    @Test
    void oneUnknownIdIsAnError() {
        assertThat(terminal.run(new Squeue(), "-j", "99"))
                .isEqualTo(new Terminal.Result(1, "", "slurm_load_jobs error: Invalid job id specified\n"));
    }

    @Test
    void formatsHaveWidthsAlignmentAndSuffixes() {
        assertThat(squeue("-j6", "-o", "a%5ib%.5jc%%d|%05i|%.j"))
                .isEqualTo("aJOBIDb NAMEcMIN_TMP_DISK|JOBID|NAME\na6    ba-verc0|6    |a-very-long-job-name\n");
        assertThat(squeue("-j6", "-O", "jobid,name:5,state:.10x,partition:,username:0y,timeused:."))
                .isEqualTo("""
                JOBID               NAME      STATExPARTITIONUSERyTIME
                6                   a-ver   RUNNINGxmainrooty0:05
                """);
    }

    @Test
    void lettersGiveSlurmsValues() {
        String format = "%b|%c|%e|%h|%k|%l|%m|%B|%C|%L|%N|%V|%Z";
        assertThat(squeue("-hj6,9", "-Si", "-o", format)).isEqualTo("""
                gres/gpu:1|2|2027-01-02T10:53:53|OK|hi there|1:30:00|1000M|n1|2|1:29:55|n1|2027-01-02T09:23:53|/home/work
                N/A|1|N/A|OK|(null)|UNLIMITED|1000M|n/a|16|UNLIMITED||2027-01-02T09:23:53|/home/work
                """);
    }

    @Test
    void everyColumnPrintsAndSortsForEveryJob() {
        for (JobColumn column : JobColumn.ALL) {
            String name = column.label().names().split(" ", -1)[0];
            if (!name.isEmpty()) {
                assertThat(squeue("-tall", "-O", name + ":", "-S", name).lines())
                        .hasSize(site.jobs.size() + 1)
                        .startsWith(column.label().header());
            }
        }
    }

    @Test
    void servesNextflowAndBatchspawner() {
        assertThat(squeue("--noheader", "-o", "%i %t", "-t", "all", "-u", "ada"))
                .isEqualTo("10 PD\n");
        assertThat(squeue("--noheader", "-o", "%i %t", "-t", "all", "--only-job-state", "-j", "4"))
                .isEqualTo("4 CA\n");
        assertThat(squeue("-h", "-j", "7", "-o", "%T %B")).isEqualTo("RUNNING n2\n");
    }

    @Test
    void servesAPortalThatSeparatesFieldsWithControlCharacters() {
        String fields =
                "Account,JobID,BatchHost,MinCpus,NumCPUs,MinTmpDisk,NumNodes,EndTime,Dependency,Feature,ArrayJobID,"
                        + "GroupName,GroupID,OverSubscribe,Sockets,JobArrayID,Cores,Name,Threads,Comment,ArrayTaskID,TimeLimit,"
                        + "TimeLeft,MinMemory,TimeUsed,ReqNodes,NodeList,Command,Contiguous,QOS,Partition,PriorityLong,Reason,"
                        + "StartTime,StateCompact,State,UserName,UserID,Reservation,SubmitTime,WCKey,Licenses,ExcNodes,CoreSpec,"
                        + "Nice,SchedNodes,SCT,WorkDir,tres-per-node,tres-alloc,";
        String line = squeue("--all", "--states=all", "--noconvert", "-hj6", "-O", fields.replace(",", ":\u001f,"));
        assertThat(line.split("\u001f", -1))
                .hasSize(51)
                .endsWith("/home/work", "gres/gpu:1", "cpu=2,mem=2000M,node=1,billing=2,gres/gpu=1", "\n");
    }

    @Test
    void usersTextCannotSteerTheTerminalOrAddALine() {
        site.jobs.add(new JobBuilder(11, "a\u001b[2J\n12 R\u009b\u202e")
                .option("comment", "😀😀é")
                .build());
        assertThat(squeue("-hj11", "-o", "%j|%1k|%.4k")).isEqualTo("a?[2J?12 R??|😀| 😀😀é\n");
    }

    @Test
    void variablesGiveDefaultsThatOptionsOverride() {
        terminal.export("SQUEUE_FORMAT", "%j").export("SQUEUE_USERS", "ada");
        assertThat(squeue("-h")).isEqualTo("held\n");
        assertThat(squeue("-ho%i", "-uroot", "-tR")).isEqualTo("6\n7\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -o%!; specification: !
            -o%-8u; specification: -
            -o%99999999999i; is not a width
            -Ofoo; specification: foo
            -S!; specification: !
            -tfoo; --states=foo
            -jx; Invalid job id: x
            --user=; the list is empty
            6; Unrecognized option: 6
            """)
    void refusesByNameBeforeAsking(String word, String complaint) {
        assertThatThrownBy(() -> squeue(word))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(complaint);
        assertThat(site.calls).isEmpty();
    }
}
