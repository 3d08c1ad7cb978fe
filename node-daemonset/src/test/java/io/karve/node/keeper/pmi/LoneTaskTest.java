package io.karve.node.keeper.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.node.keeper.launch.Place;
import io.karve.protocol.step.MpiEvent;
import io.karve.protocol.step.MpiService;
import io.karve.protocol.step.MpiWorld;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The only task of a step, on a real port. The test is its MPI programs. */
@Timeout(60)
class LoneTaskTest {
    private final List<MpiEvent> events = new CopyOnWriteArrayList<>();
    private final List<AutoCloseable> opened = new ArrayList<>();

    private record Program(Socket socket, BufferedReader replies) {
        @Nullable
        String ask(String command) throws IOException {
            socket.getOutputStream().write((command + "\n").getBytes(UTF_8));
            return replies.readLine();
        }
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable one : opened) {
            one.close();
        }
    }

    private Environment seat(Environment ofStep) throws IOException {
        var pmi = new StepPmi(
                new MpiWorld("karve.1.0", List.of("n1"), List.of(IndexSet.of(0)), 0, 1, MpiService.PORTS),
                Place.BESIDE_KEEPER,
                new Owner("nobody", 65_534, 65_534, "nogroup"),
                ofStep,
                StepPmi.Site.of(Path.of("unused"), 8 << 10).part(),
                events::add);
        opened.add(pmi::close);
        return pmi.seat(0).variables();
    }

    private Program start(Environment task) throws IOException {
        String[] address = task.get("PMI_PORT").orElseThrow().split(":", -1);
        var socket = new Socket(address[0], Integer.parseInt(address[1]));
        opened.add(socket);
        var program = new Program(socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)));
        program.ask("cmd=initack pmiid=" + task.get("PMI_ID").orElseThrow());
        assertThat(program.replies().lines().limit(3)).contains("cmd=set size=1", "cmd=set rank=0");
        assertThat(program.ask("cmd=init pmi_version=1 pmi_subversion=1")).endsWith("rc=0");
        return program;
    }

    @Test
    void programsRunAtOnceAndNeitherSeeNorEndEachOther() throws IOException {
        Environment task = seat(Environment.EMPTY);
        Program first = start(task);
        Program second = start(task);

        assertThat(first.ask("cmd=get_my_kvsname")).isNotEqualTo(second.ask("cmd=get_my_kvsname"));
        first.ask("cmd=put key=address value=first");
        second.ask("cmd=put key=address value=second");
        assertThat(second.ask("cmd=abort exitcode=7")).isNull();

        assertThat(first.ask("cmd=barrier_in")).isEqualTo("cmd=barrier_out rc=0");
        assertThat(first.ask("cmd=get key=address")).endsWith("value=first");
        assertThat(events).isEmpty();
    }

    @Test
    void mpichIsToldWhichToSpeakUnlessTheUserHasSaid() throws IOException {
        String choice = "MPIR_CVAR_PMI_VERSION";
        assertThat(seat(Environment.EMPTY).get(choice)).contains("1");
        assertThat(seat(Environment.EMPTY.with(choice, "x")).get(choice)).isEmpty();
    }
}
