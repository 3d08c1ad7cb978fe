package io.karve.operator.loop;

import io.karve.core.cluster.ClusterMachine;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.operator.meters.Meters;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Runs whatever has arrived, gives the machine the resulting events as one batch, and hands on its effects. */
public final class Loop implements Executor, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Loop.class.getName());
    private static final int LARGEST_BATCH = 1000;

    private final ClusterMachine machine;
    private final BooleanSupplier leading;
    private final Consumer<String> fail;
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final ScheduledThreadPoolExecutor timers =
            new ScheduledThreadPoolExecutor(1, Thread.ofVirtual().name("timers").factory());
    private final List<Event> events = new ArrayList<>();
    private final Map<Long, CompletableFuture<Optional<String>>> commands = new HashMap<>();
    private final Deque<Runnable> afterDeciding = new ArrayDeque<>();
    private Consumer<Effect> effects = _ -> {};
    private long lastTicket;
    private volatile boolean closed;

    /**
     * Does nothing more once {@code leading} is false. Calls {@code fail} and stops if the machine throws: its state is
     * then worth less than what is stored.
     */
    public Loop(long term, BooleanSupplier leading, Consumer<String> fail) {
        this.leading = leading;
        machine = new ClusterMachine(term);
        this.fail = fail;
        timers.setRemoveOnCancelPolicy(true);
    }

    /** To the millisecond, as times are stored and sent. */
    public static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    /** Tasks wait until this is called. The restore runs on the calling thread, which then gives the state up. */
    public void start(Runnable restore, Consumer<Effect> carryOut) {
        effects = carryOut;
        restore.run();
        tell(new Event.Loaded());
        decide();
        Thread.ofPlatform().name("karve-loop").daemon().start(this::run);
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    /** From another thread. The question sees the result of all that came before it. */
    public <T> T ask(Supplier<T> question) {
        return await(
                CompletableFuture.supplyAsync(
                        question,
                        task -> execute(() -> {
                            if (!events.isEmpty()) {
                                decide();
                            }
                            task.run();
                        })),
                "the scheduler is busy");
    }

    /** Waits as long as a call may. */
    public static <T> T await(CompletableFuture<T> result, String whyLate) {
        try {
            return result.orTimeout(Call.LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause
                    ? cause
                    : new CallException(CallException.Kind.UNAVAILABLE, whyLate);
        }
    }

    public Future<?> after(Duration delay, Runnable task) {
        return timers.schedule(() -> execute(task), delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** On the loop, for questions only. */
    public ClusterMachine machine() {
        return machine;
    }

    /** On the loop. */
    public void tell(Event event) {
        events.add(event);
    }

    /** On the loop. Runs the task once the machine has taken in what it was told, and its effects are under way. */
    public void afterDeciding(Runnable task) {
        afterDeciding.add(task);
    }

    /** From another thread. */
    public void post(Event event) {
        execute(() -> tell(event));
    }

    /** On the loop. Completes once the change is stored, or with the words of its refusal. */
    public CompletableFuture<Optional<String>> command(LongFunction<Event> withTicket) {
        var answer = new CompletableFuture<Optional<String>>();
        commands.put(++lastTicket, answer);
        tell(withTicket.apply(lastTicket));
        return answer;
    }

    /** On the loop. */
    public void answer(Effect.Answer answer) {
        Objects.requireNonNull(commands.remove(answer.ticket())).complete(Optional.ofNullable(answer.refusal()));
    }

    private void run() {
        try {
            while (!closed) {
                Runnable task = tasks.poll(events.isEmpty() ? nanosToWakeUp() : 0, TimeUnit.NANOSECONDS);
                for (int taken = 1; task != null; task = ++taken <= LARGEST_BATCH ? tasks.poll() : null) {
                    guard(task);
                }
                if (!events.isEmpty() || nanosToWakeUp() <= 0) {
                    decide();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (!closed) {
                fail.accept("the scheduling thread has ended");
            }
        }
    }

    private long nanosToWakeUp() {
        return machine.nextWakeUp()
                .map(due -> TimeUnit.NANOSECONDS.convert(Duration.between(now(), due)))
                .orElse(Long.MAX_VALUE);
    }

    private void decide() {
        if (closed) {
            return;
        }
        var batch = List.copyOf(events);
        events.clear();
        long began = System.nanoTime();
        try {
            machine.on(batch, now()).forEach(effect -> guard(() -> effects.accept(effect)));
            Meters.pass(began);
            while (!afterDeciding.isEmpty()) {
                guard(afterDeciding.remove());
            }
        } catch (RuntimeException e) {
            closed = true;
            LOG.log(Level.ERROR, "a fault in the scheduler", e);
            fail.accept("the scheduler failed: " + e);
        }
    }

    private void guard(Runnable task) {
        try {
            if (leading.getAsBoolean()) {
                task.run();
            }
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "passing over something that could not be handled", e);
        }
    }

    @Override
    public void close() {
        closed = true;
        execute(() -> {});
        timers.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        timers.shutdownNow();
    }
}
