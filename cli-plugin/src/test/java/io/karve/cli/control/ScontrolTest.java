package io.karve.cli.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScontrolTest {
    private final Site site = new Site();
    private final Terminal terminal = new Terminal(site);

    private String scontrol(String... args) {
        return terminal.output(new Scontrol(), args);
    }

    @Test
    void showsAJobWithSlurmsKeys() {
        assertThat(scontrol("show", "job", "6")).isEqualTo("""
                JobId=6 JobName=a-very-long-job-name
                   UserId=root(0) GroupId=root(0) MCS_label=N/A
                   Priority=99994 Nice=0 Account=(null) QOS=(null)
                   JobState=RUNNING Reason=None Dependency=(null)
                   Requeue=0 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0
                   RunTime=00:00:05 TimeLimit=01:30:00 TimeMin=N/A
                   SubmitTime=2027-01-02T09:23:53 EligibleTime=2027-01-02T09:23:53
                   AccrueTime=2027-01-02T09:23:53
                   StartTime=2027-01-02T09:23:53 EndTime=2027-01-02T10:53:53 Deadline=N/A
                   SuspendTime=None SecsPreSuspend=0
                   Partition=main AllocNode:Sid=login:0
                   ReqNodeList=(null) ExcNodeList=(null)
                   NodeList=n1
                   BatchHost=n1
                   NumNodes=1 NumCPUs=2 NumTasks=1 CPUs/Task=2 ReqB:S:C:T=0:0:*:*
                   ReqTRES=cpu=2,mem=2000M,node=1,billing=2,gres/gpu=1
                   AllocTRES=cpu=2,mem=2000M,node=1,billing=2,gres/gpu=1
                   Socks/Node=* NtasksPerN:B:S:C=0:0:*:* CoreSpec=*
                   MinCPUsNode=2 MinMemoryCPU=1000M MinTmpDiskNode=0
                   Features=(null) DelayBoot=00:00:00
                   OverSubscribe=OK Contiguous=0 Licenses=(null) Network=(null)
                   Command=/home/work/job.sh
                   WorkDir=/home/work
                   Comment=hi there
                   StdErr=/home/work/slurm-6.out
                   StdIn=/dev/null
                   StdOut=/home/work/slurm-6.out
                   TresPerNode=gres/gpu:1
                   Resource=default/a-very-long-job-name

                """);
    }

    @Test
    void oneLinerKeepsEachJobOnItsLine() {
        site.jobs.add(new JobBuilder(11, "two\nlines").build());
        assertThat(scontrol("-o", "show", "jobs").lines()).hasSize(site.jobs.size());
        assertThat(scontrol("show", "JobId=9", "-o"))
                .contains(
                        " StartTime=2027-01-04T12:23:53 EndTime=Unknown ",
                        " NodeList= SchedNodeList=n[2-4] NumNodes=3 ",
                        " MinMemoryCPU=1000M ");
    }

    @Test
    void showsNodesAndPartitions() {
        assertThat(scontrol("show", "node", "n4")).isEqualTo("""
                NodeName=n4 CoresPerSocket=8
                   CPUAlloc=0 CPUEfctv=8 CPUTot=8 CPULoad=0.00
                   AvailableFeatures=(null)
                   ActiveFeatures=(null)
                   Gres=gpu:v100:2
                   NodeAddr=192.0.2.1 NodeHostName=n4 Version=23.11.0
                   RealMemory=32000 AllocMem=0 FreeMem=30000 Sockets=1 Boards=1
                   State=IDLE+DRAIN ThreadsPerCore=2 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A
                   Partitions=main
                   CfgTRES=cpu=8,mem=32000M,billing=8,gres/gpu=2
                   AllocTRES=
                   Reason=bad disk in the second slot [root@2027-01-02T09:23:53]

                """);
        assertThat(scontrol("show", "nodes=n1"))
                .contains("State=MIXED", "Partitions=main,short", "AllocTRES=cpu=2,mem=1500M,gres/gpu=1");
        assertThat(scontrol("show", "part", "-o").lines())
                .hasSize(2)
                .first()
                .asString()
                .startsWith("PartitionName=main ")
                .contains(
                        " Default=YES ",
                        " MaxTime=UNLIMITED ",
                        " Nodes=n[1-4] ",
                        " State=UP TotalCPUs=32 TotalNodes=4 ",
                        " TRES=cpu=32,mem=125G,node=4,billing=32,gres/gpu=8");
    }

    @Test
    void unknownThingsExitOne() {
        assertThat(terminal.run(new Scontrol(), "show", "job", "99"))
                .isEqualTo(new Terminal.Result(1, "", "slurm_load_jobs error: Invalid job id specified\n"));
        assertThat(terminal.run(new Scontrol(), "show", "node", "zz"))
                .isEqualTo(new Terminal.Result(1, "Node zz not found\n", ""));
        assertThat(terminal.run(new Scontrol(), "show", "partition", "zz"))
                .isEqualTo(new Terminal.Result(1, "Partition zz not found\n", ""));
    }

    @Test
    void hostListsNeedNoGateway() {
        assertThat(scontrol("show", "hostnames", "a[01-02],b")).isEqualTo("a01\na02\nb\n");
        assertThat(scontrol("show", "hostlist", "b,a1,a2,a2,a3")).isEqualTo("b,a[1-2,2-3]\n");
        assertThat(scontrol("show", "hostlistsorted", "b,a10,a9")).isEqualTo("a[9-10],b\n");
        terminal.export("SLURM_JOB_NODELIST", "n[1-2]");
        assertThat(scontrol("show", "hostname")).isEqualTo("n1\nn2\n");
        assertThat(site.calls).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"hold, HOLD", "uhold, USER_HOLD", "release, RELEASE", "requeue, REQUEUE"})
    void changesJobs(String word, GatewayCall.JobChange change) {
        assertThat(scontrol(word, "8,9", "JobId=10")).isEmpty();
        var call = (GatewayCall.ChangeJobs) site.calls.getLast();
        assertThat(call.change()).isEqualTo(change);
        assertThat(call.filter().ids()).extracting(JobId::value).containsExactly(8L, 9L, 10L);
    }

    @Test
    void aChangeThatFailsExitsOne() {
        site.replies.add(new GatewayCall.Changed(List.of(new GatewayCall.Unchanged(
                new JobId(99), new CallException.Problem(CallException.Kind.NOT_FOUND, "")))));
        assertThat(terminal.run(new Scontrol(), "hold", "99"))
                .isEqualTo(new Terminal.Result(1, "", "Invalid job id specified for job 99\n"));
    }

    @Test
    void drainsAndResumesNodes() {
        scontrol("update", "nodename=n[1-2]", "state=drain", "reason=fan=off now");
        scontrol("update", "NodeName=n1", "State=RESUME");
        assertThat(site.calls)
                .containsExactly(
                        new GatewayCall.ChangeNodes(List.of("n1", "n2"), GatewayCall.NodeChange.DRAIN, "fan=off now"),
                        new GatewayCall.ChangeNodes(List.of("n1"), GatewayCall.NodeChange.RESUME, ""));
    }

    @Test
    void powersNodesDownAndUp() {
        scontrol("update", "nodename=n1", "state=power_down", "reason=heat");
        scontrol("power", "down", "ASAP", "n2");
        scontrol("power", "up", "n[1-2]");
        assertThat(site.calls)
                .containsExactly(
                        new GatewayCall.ChangeNodes(List.of("n1"), GatewayCall.NodeChange.POWER_DOWN, "heat"),
                        new GatewayCall.ChangeNodes(List.of("n2"), GatewayCall.NodeChange.POWER_DOWN_ASAP, ""),
                        new GatewayCall.ChangeNodes(List.of("n1", "n2"), GatewayCall.NodeChange.POWER_UP, ""));
    }

    @Test
    void writesTheScriptToAFileOrToStandardOutput() {
        var script = new GatewayCall.Script(Bytes.of("#!/bin/sh\r\ntrue"));
        site.replies.addAll(List.of(script, script));
        assertThat(scontrol("write", "batch_script", "6", "-")).isEqualTo("#!/bin/sh\r\ntrue");
        assertThat(scontrol("write", "batch_script", "6")).isEqualTo("batch script for job 6 written to slurm-6.sh\n");
        assertThat(terminal.file("slurm-6.sh")).isEqualTo(script.bytes().array());
    }

    @Test
    void undrainLeavesANodeThatIsDown() {
        site.nodes.set(0, Site.node("n1", 8, 0, true, new ClusterView.Outage(true, "dead", "root", Site.START)));
        scontrol("update", "NodeName=n[1,4]", "State=UNDRAIN");
        assertThat(site.calls.getLast())
                .isEqualTo(new GatewayCall.ChangeNodes(List.of("n4"), GatewayCall.NodeChange.RESUME, ""));
    }

    @Test
    void pingTellsUpFromDown() {
        assertThat(scontrol("ping")).endsWith(" is UP\n");
        site.replies.add(new CallException(CallException.Kind.UNAVAILABLE, "Unable to contact slurm controller"));
        assertThatThrownBy(() -> scontrol("ping")).hasMessageContaining("Unable to contact");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            hold; too few arguments
            requeue ,; the list is empty
            takeover 6; takeover is not supported
            show frobs; invalid entity: frobs
            create reservation Nodes=n1 Duration=60; give a StartTime
            create reservation StartTime=now Duration=60 CoreCnt=4; a reservation takes whole nodes
            update reservation=a Flags=FLEX; the flag FLEX is not supported
            update reservation=a Users=-bob; name those who are allowed
            update reservation=a Duration+=5; take += and -=
            delete reservation; name the reservation
            delete NodeName=n1; only reservations and partitions
            create PartitionName=new; name the partition's nodes
            update PartitionName=main DenyAccounts=a; DenyAccounts is not supported
            show hostnames; host list is empty
            update JobId=6 Priority=5; Priority is not supported
            update JobId=6; No changes specified
            update JobId= Nice=5; the list is empty
            update JobId=6 Nice+=5; only TimeLimit
            update NodeName=n1 State=DOWN; must specify a reason
            update NodeName=n1 State=FAIL Reason=x; FAIL is not supported
            power down force n1; no node goes off under a job
            power n1; expected power up|down
            update NodeName= State=RESUME; the list is empty
            """)
    void refusesByNameBeforeAsking(String words, String complaint) {
        assertThatThrownBy(() -> scontrol(words.split(" ")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(complaint);
        assertThat(site.calls).isEmpty();
    }

    @Test
    void anUpdateOfAJobSendsItsFields() {
        scontrol(
                "update",
                "job",
                "6",
                "timelimit+=1:00:00",
                "Dependency=",
                "Gres=gpu:2",
                "OverSubscribe=NO",
                "Requeue=0");
        assertThat(((GatewayCall.ChangeJobs) site.calls.getLast()).fields())
                .isEqualTo(Map.of(
                        "timeLimit",
                        "+01:00:00",
                        "dependency",
                        "",
                        "gpusPerNode",
                        "2",
                        "exclusive",
                        "true",
                        "requeue",
                        "false"));
    }
}
