package io.karve.protocol.link;

import java.time.Duration;

/** A question with a reply of type R. Every call is safe to repeat, which is how callers survive a lost link. */
public interface Call<R> extends Message {
    /** The longest that a call which waits for something is held before it answers with what there is. */
    Duration LONGEST_WAIT = Duration.ofSeconds(20);

    /** The reply of a call that has nothing to say. */
    record Done() {}

    /** A call passed on for someone else, whose reply is that of the call inside. */
    interface Wrapper<R> extends Call<R> {
        Call<R> call();
    }
}
