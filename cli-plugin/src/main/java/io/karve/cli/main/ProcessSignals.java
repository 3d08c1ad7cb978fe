package io.karve.cli.main;

import io.karve.jobspec.value.Signal;
import java.lang.reflect.Proxy;

/** Catches signals through sun.misc.Signal, the JDK's only way. It is reached by reflection because javac's warning about it cannot be turned off. */
final class ProcessSignals {
    private ProcessSignals() {}

    static void handle(Signal signal, Runnable action) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    ProcessSignals.class.getClassLoader(), new Class<?>[] {handlerType}, (_, _, _) -> {
                        action.run();
                        return null;
                    });
            signalType
                    .getMethod("handle", signalType, handlerType)
                    .invoke(null, signalType.getConstructor(String.class).newInstance(signal.name()), handler);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot catch " + signal, e);
        }
    }
}
