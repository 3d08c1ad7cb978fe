package io.karve.protocol.link;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What one end of a link does with what arrives. */
public interface Receiver {
    /** For an end that only asks. */
    Receiver NONE = Vocabulary::new;

    Vocabulary vocabulary();

    /** Where calls and their answers are charged for the heap that they take, if the other end is held to that. */
    default @Nullable Allowance memory() {
        return null;
    }

    /** Runs on a thread of its own, and may block. Returns the call's reply, or throws a {@link CallException}. */
    default Object answer(Link link, Call<?> call) throws IOException, InterruptedException {
        throw new CallException(CallException.Kind.INVALID, "this end answers no calls");
    }

    /** Runs on the link's reading thread, so it must not wait for a reply on the same link. */
    default void receive(Link link, Notice notice) {}

    /** In place of {@link #receive}, for a known notice with a later release's content. An unknown one is passed over. */
    default void unreadable(Link link, String problem) {}

    /** Runs once, after the last notice. */
    default void closed(Link link) {}
}
