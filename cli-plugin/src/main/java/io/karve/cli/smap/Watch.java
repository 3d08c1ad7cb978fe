package io.karve.cli.smap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.value.Elapsed;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Keeps the screen up to date. The gateway is asked on another thread, so that keys work while it is away. */
final class Watch {
    static final Window USUAL = new Window(24, 80);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration SLOW = Duration.ofSeconds(3);
    private static final int SIGNALLED = 128;

    private sealed interface News {}

    private record Pressed(Key key) implements News {}

    private record Resized() implements News {}

    private record Answered(Snapshot cluster) implements News {}

    private record Refused(String problem) implements News {}

    private record Ended(int status) implements News {}

    private final BlockingQueue<News> news = new LinkedBlockingQueue<>();
    private final Screen screen;
    private final Duration interval;
    private final Caller caller;
    private final Gateway gateway;
    private final boolean colours;
    private Snapshot cluster;
    private Snapshot.Question asked;
    private long askedAt = System.nanoTime();
    private boolean answered = true;
    private String problem = "";
    private List<String> shown = List.of();

    Watch(Screen screen, Snapshot first, Duration interval, Caller caller, Gateway gateway) {
        this.screen = screen;
        this.interval = interval;
        this.caller = caller;
        this.gateway = gateway;
        cluster = first;
        asked = first.question();
        colours = caller.environment().nonEmpty("NO_COLOR").isEmpty();
    }

    static Window windowOf(Console console) {
        return console.window()
                .filter(size -> size.rows() > 0 && size.columns() > 0)
                .orElse(USUAL);
    }

    int run(Console console) throws IOException, InterruptedException {
        caller.forwardSignals(signal -> news.add(new Ended(SIGNALLED + signal)));
        console.onResize(() -> news.add(new Resized()));
        Window window = windowOf(console);
        try (var _ = console.fullScreen(caller.out())) {
            Thread.ofPlatform().daemon().name("keys").start(this::readKeys);
            draw(window);
            while (!caller.out().checkError()) {
                Duration pause = answered ? interval.minus(sinceAsked()) : TICK;
                switch (news.poll(pause.toNanos(), TimeUnit.NANOSECONDS)) {
                    case Ended(int status) -> {
                        return status;
                    }
                    case Pressed(Key key) -> screen.press(key, cluster);
                    case Resized _ -> {
                        window = windowOf(console);
                        shown = List.of();
                    }
                    case Answered(Snapshot fresh) -> {
                        cluster = fresh;
                        answer("");
                    }
                    case Refused(String why) -> answer(why);
                    case null -> {}
                }
                draw(window);
                askIfDue();
            }
            return 1;
        }
    }

    private void answer(String why) {
        answered = true;
        problem = why;
    }

    private Duration sinceAsked() {
        return Duration.ofNanos(System.nanoTime() - askedAt);
    }

    private void askIfDue() {
        Snapshot.Question question = screen.question();
        if (!answered || (question.equals(asked) && sinceAsked().compareTo(interval) < 0)) {
            return;
        }
        asked = question;
        askedAt = System.nanoTime();
        answered = false;
        String name = cluster.cluster();
        Thread.ofPlatform().daemon().name("asking").start(() -> {
            try {
                news.add(new Answered(Snapshot.take(name, question, gateway)));
            } catch (CallException e) {
                news.add(new Refused(e.getMessage()));
            }
        });
    }

    private void readKeys() {
        byte[] typed = new byte[256];
        try {
            for (int count = caller.in().read(typed);
                    count >= 0;
                    count = caller.in().read(typed)) {
                for (Key key : Key.in(new String(typed, 0, count, ISO_8859_1))) {
                    news.add(key == Key.QUIT ? new Ended(0) : new Pressed(key));
                }
            }
        } catch (IOException e) {
            // The terminal has gone.
        }
        news.add(new Ended(1));
    }

    /** Only the lines that have changed, which keeps a slow link from flickering. */
    private void draw(Window window) {
        boolean isSlow = !answered && problem.isEmpty() && sinceAsked().compareTo(SLOW) > 0;
        String why = isSlow ? "no answer for " + Elapsed.compact(sinceAsked()) : problem;
        List<String> lines = screen.layOut(cluster, window, why.isEmpty() ? "" : "Out of date: " + why).stream()
                .map(line -> line.drawn(window.columns(), colours))
                .toList();
        for (int row = 0; row < lines.size(); row++) {
            if (row >= shown.size() || !lines.get(row).equals(shown.get(row))) {
                caller.out().print("\033[" + (row + 1) + ";1H\033[K" + lines.get(row));
            }
        }
        shown = lines;
    }
}
