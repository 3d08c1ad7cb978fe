package io.karve.node.agent.nvml;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The calls of libnvidia-ml, for one thread. Handles are opaque, and are carried as numbers. */
final class Nvml {
    static final int NOT_SUPPORTED = 3;
    static final int NOT_FOUND = 6;
    static final int TIMEOUT = 10;

    static final int FUNCTION_NOT_FOUND = 13;
    static final int WHOLE_CARD = -1;

    private static final int TEXT_SIZE = 96;
    private static final int UNCORRECTED = 1;
    private static final int VOLATILE = 0;
    private static final long XID_EVENTS = 8;

    // Offsets in nvmlPciInfo_t and nvmlEventData_t, both of which are smaller than a text.
    private static final int PCI_BUS_ID = 36;
    private static final int EVENT_DATA = 16;
    private static final int EVENT_GPU_INSTANCE = 24;

    // Of nvmlMemory_v2_t.
    private static final int MEMORY_SIZE = 40;
    private static final int MEMORY_USED = 32;

    /** A call that did not succeed. */
    static final class Failure extends Exception {
        private static final long serialVersionUID = 1;
        final int code;

        Failure(String function, int code) {
            super(function + " returned " + code);
            this.code = code;
        }
    }

    record Xid(long card, long number, int gpuInstance) {}

    private final SymbolLookup library;
    private final Map<String, MethodHandle> functions = new HashMap<>();
    private final MemorySegment out = Arena.ofAuto().allocate(TEXT_SIZE, Long.BYTES);

    /** Throws an {@link IllegalArgumentException} if the library cannot be loaded. */
    @SuppressWarnings("restricted")
    Nvml(String name) throws Failure {
        library = SymbolLookup.libraryLookup(name, Arena.global());
        call("nvmlInit_v2");
    }

    /** A function whose last parameter takes the result. */
    private MemorySegment ask(String function, Object... arguments) throws Failure {
        call(function, Stream.concat(Stream.of(arguments), Stream.of(out)).toArray());
        return out;
    }

    int number(String function, Object... arguments) throws Failure {
        return ask(function, arguments).get(JAVA_INT, 0);
    }

    long handle(String function, Object... arguments) throws Failure {
        return ask(function, arguments).get(JAVA_LONG, 0);
    }

    String text(String function, long device) throws Failure {
        call(function, device, out, TEXT_SIZE);
        return out.getString(0);
    }

    /** NVML writes 00000000:3B:00.0 where sysfs has 0000:3b:00.0. */
    String bus(long card) throws Failure {
        return ask("nvmlDeviceGetPciInfo_v3", card)
                .getString(PCI_BUS_ID)
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^0+(?=\\p{XDigit}{4,}:)", "");
    }

    boolean isPartitioned(long card) throws Failure {
        call("nvmlDeviceGetMigMode", card, out, out.asSlice(Integer.BYTES));
        return out.get(JAVA_INT, 0) == 1;
    }

    /** Since the driver was loaded or the card was reset. */
    long uncorrectedErrors(long card) throws Failure {
        return ask("nvmlDeviceGetTotalEccErrors", card, UNCORRECTED, VOLATILE).get(JAVA_LONG, 0);
    }

    /** The structure begins with its size and version. */
    long usedMemory(long device) throws Failure {
        out.set(JAVA_INT, 0, MEMORY_SIZE | 2 << 24);
        return ask("nvmlDeviceGetMemoryInfo_v2", device).get(JAVA_LONG, MEMORY_USED);
    }

    /** Since the driver was loaded. Cards before Volta do not count it. */
    long millijoules(long card) throws Failure {
        return ask("nvmlDeviceGetTotalEnergyConsumption", card).get(JAVA_LONG, 0);
    }

    void watchXids(long card, long events) throws Failure {
        call("nvmlDeviceRegisterEvents", card, XID_EVENTS, events);
    }

    Xid awaitXid(long events, Duration patience) throws Failure {
        call("nvmlEventSetWait_v2", events, out, (int) patience.toMillis());
        return new Xid(out.get(JAVA_LONG, 0), out.get(JAVA_LONG, EVENT_DATA), out.get(JAVA_INT, EVENT_GPU_INSTANCE));
    }

    @SuppressWarnings("restricted")
    private void call(String function, Object... arguments) throws Failure {
        MemorySegment address = library.find(function).orElseThrow(() -> new Failure(function, FUNCTION_NOT_FOUND));
        MethodHandle handle = functions.computeIfAbsent(
                function,
                _ -> Linker.nativeLinker()
                        .downcallHandle(
                                address,
                                FunctionDescriptor.of(
                                        JAVA_INT,
                                        Stream.of(arguments).map(Nvml::layoutOf).toArray(MemoryLayout[]::new))));
        int code;
        try {
            code = (Integer) handle.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(function, e);
        }
        if (code != 0) {
            throw new Failure(function, code);
        }
    }

    private static MemoryLayout layoutOf(Object argument) {
        return argument instanceof Integer ? JAVA_INT : argument instanceof Long ? JAVA_LONG : ADDRESS;
    }
}
