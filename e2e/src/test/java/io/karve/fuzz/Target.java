package io.karve.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.InvalidInputException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.ValueSource;

/** What Jazzer calls: a parameterized test of a class named *FuzzTest, with an input in place of its listed ones. */
public final class Target {
    /**
     * What an input has between two of these is repeated until it is as long as an argument can be. Mutation alone would
     * never get to the lengths at which recursion and quadratic work show.
     */
    private static final String STRETCH = "\u0001";

    /** A sign or a digit, a word with the sign before it, an item of a list, a bracket and a line. */
    private static final List<String> PIECES = List.of("\\W|\\d", "\\W\\w+", ",[^,\\n]+", "\\[.*?]", "(?m)^.+\\n");

    private static final int STRETCHED_BYTES = 128 << 10;
    private static final Duration SLOW = Duration.ofSeconds(5);
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private static Method test;
    private static int rarity;

    private Target() {}

    static Stream<Method> in(Class<?> tests) {
        return Stream.of(tests.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(ValueSource.class))
                .sorted(Comparator.comparing(Method::getName));
    }

    /** Each listed input, and the same with one piece of each shape stretched. */
    static Set<String> seedsOf(Method target) {
        var seeds = new LinkedHashSet<String>();
        var shapes = new HashSet<String>();
        for (String seed : target.getAnnotation(ValueSource.class).strings()) {
            seeds.add(seed);
            PIECES.stream()
                    .flatMap(piece ->
                            Pattern.compile("(?=(" + piece + "))").matcher(seed).results())
                    .filter(piece ->
                            shapes.add(piece.group(1).replaceAll("\\d+", "0").replaceAll("[a-zA-Z]+", "a")))
                    .forEach(piece -> seeds.add(new StringBuilder(seed)
                            .insert(piece.end(1), STRETCH)
                            .insert(piece.start(1), STRETCH)
                            .toString()));
        }
        return seeds;
    }

    /** The arguments are the test's class and method, and of how many inputs one is stretched. */
    public static void fuzzerInitialize(String[] args) throws ClassNotFoundException {
        test = in(Class.forName(args[0]))
                .filter(method -> method.getName().equals(args[1]))
                .findFirst()
                .orElseThrow();
        test.setAccessible(true);
        rarity = Integer.parseInt(args[2]);
    }

    public static void fuzzerTestOneInput(byte[] data) throws Throwable {
        var input = new Bytes(stretched(data));
        var constructor = test.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        // By the thread's own clock, so that a busy machine makes no input slow.
        long start = THREADS.getCurrentThreadCpuTime();
        try {
            test.invoke(constructor.newInstance(), test.getParameterTypes()[0] == Bytes.class ? input : input.text());
        } catch (InvocationTargetException e) {
            if (!(e.getCause() instanceof InvalidInputException)) {
                throw e.getCause();
            }
        }
        Duration taken = Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - start);
        if (taken.compareTo(SLOW) > 0) {
            throw new AssertionError("an input of " + input + " took " + taken.toMillis() + " ms");
        }
    }

    private static byte[] stretched(byte[] data) {
        String[] parts = new String(data, ISO_8859_1).split(STRETCH, 3);
        if (parts.length < 3 || parts[1].isEmpty()) {
            return data;
        }
        boolean isPicked = Arrays.hashCode(data) % rarity == 0;
        return (parts[0] + parts[1].repeat(isPicked ? STRETCHED_BYTES / parts[1].length() : 1) + parts[2])
                .getBytes(ISO_8859_1);
    }
}
