package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** The BPF program by which cgroup v2 denies devices. */
public final class DeviceFilter {
    private static final int BPF = Libc.X86 ? 321 : 280;
    private static final int PROG_LOAD = 5;
    private static final int PROG_ATTACH = 8;
    private static final int PROG_TYPE_CGROUP_DEVICE = 15;
    private static final int ATTACH_CGROUP_DEVICE = 6;
    // Filters above the cgroup then apply as well.
    private static final int ALLOW_MULTI = 2;

    private static final int LOAD_WORD = 0x61;
    private static final int AND = 0x57;
    private static final int SKIP_UNLESS_EQUAL = 0x55;
    private static final int MOVE = 0xb7;
    private static final int EXIT = 0x95;

    private static final int VERDICT = 0;
    private static final int REQUEST = 1;
    private static final int KIND = 2;
    private static final int MAJOR = 3;
    private static final int MINOR = 4;

    private DeviceFilter() {}

    /** Denies these devices and allows all others, for as long as the cgroup exists. */
    public static void deny(Path cgroup, List<Device> devices) throws IOException {
        long[] program = program(devices);
        try (var arena = Arena.ofConfined();
                var folder = Descriptor.open(cgroup.toString(), 0)) {
            MemorySegment load = arena.allocate(JAVA_LONG, 3);
            load.set(JAVA_INT, 0, PROG_TYPE_CGROUP_DEVICE);
            load.set(JAVA_INT, 4, program.length);
            load.set(JAVA_LONG, 8, arena.allocateFrom(JAVA_LONG, program).address());
            load.set(JAVA_LONG, 16, arena.allocateFrom("Apache-2.0").address());
            try (var loaded = new Descriptor(bpf(PROG_LOAD, load))) {
                bpf(
                        PROG_ATTACH,
                        arena.allocateFrom(
                                JAVA_INT, folder.number(), loaded.number(), ATTACH_CGROUP_DEVICE, ALLOW_MULTI));
            }
        }
    }

    private static int bpf(int command, MemorySegment attributes) throws IOException {
        int result = Libc.SYSCALL.attempt(BPF, command, attributes.address(), attributes.byteSize());
        if (result < 0) {
            throw Libc.failure("denying devices through BPF", -result);
        }
        return result;
    }

    private static long[] program(List<Device> devices) {
        var program = LongStream.builder()
                .add(instruction(LOAD_WORD, KIND, REQUEST, 0, 0))
                .add(instruction(AND, KIND, 0, 0, 0xffff))
                .add(instruction(LOAD_WORD, MAJOR, REQUEST, 4, 0))
                .add(instruction(LOAD_WORD, MINOR, REQUEST, 8, 0));
        for (Device device : devices) {
            program.add(instruction(SKIP_UNLESS_EQUAL, KIND, 0, 4, device.block() ? 1 : 2))
                    .add(instruction(SKIP_UNLESS_EQUAL, MAJOR, 0, 3, device.major()))
                    .add(instruction(SKIP_UNLESS_EQUAL, MINOR, 0, 2, device.minor()))
                    .add(instruction(MOVE, VERDICT, 0, 0, 0))
                    .add(instruction(EXIT, 0, 0, 0, 0));
        }
        return program.add(instruction(MOVE, VERDICT, 0, 0, 1))
                .add(instruction(EXIT, 0, 0, 0, 0))
                .build()
                .toArray();
    }

    private static long instruction(long operation, long target, long source, long offset, long constant) {
        return operation | target << 8 | source << 12 | offset << 16 | constant << 32;
    }
}
