package io.karve.cli.main;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;

/** Ends the process by the C library, since System.exit waits 300 ms for any thread that is reading a socket or stdin. */
final class ProcessExit {
    private ProcessExit() {}

    @SuppressWarnings("restricted")
    static void now(int code) {
        Linker linker = Linker.nativeLinker();
        try {
            linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("_exit"),
                            FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT))
                    .invokeExact(code);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
