package io.karve.protocol.agent;

import io.karve.core.node.ToNode;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.Crew;
import io.karve.protocol.launch.JobScripts;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Binding;
import io.karve.protocol.link.Notice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** From the operator. An agent also answers each {@link HostCall} on this stream. */
public sealed interface ToAgent extends Notice {
    /**
     * Sent once the agent has reported all its holdings, before any order, and again on each change.
     *
     * @param devices the files of the node's countable resources, which a job may open only if they are in its share
     * @param drained whether an admin has taken the node out of service
     */
    record Configure(Checks checks, List<String> admins, List<String> devices, boolean drained) implements ToAgent {}

    /** A message of the core, with a payload for each of its orders to hold or run, unless that was the last foretold. */
    record Instruct(ToNode message, List<Payload> payloads) implements ToAgent, Binding {
        /** Takes the last payload that was foretold on the same stream. */
        public Instruct after(@Nullable Payload foretold) {
            return foretold != null && payloads.isEmpty() ? new Instruct(message, List.of(foretold)) : this;
        }
    }

    /**
     * The order to run a job on this node alone is likely to follow, once the start is stored. It gives no right to
     * anything.
     */
    record Foretell(Payload payload) implements ToAgent, Binding {}

    /** The batch comes only with an order to run, and the scripts only where the site has some. Where a packed {@link Crew} comes, the head names only the first node. */
    record Payload(
            Launch head,
            @Nullable Bytes crew,
            @Nullable Batch batch,
            @Nullable JobScripts scripts) {
        public Payload(Launch launch, @Nullable Batch batch) {
            this(launch, null, batch, null);
        }

        public Launch launch() {
            return crew == null ? head : head.with(Crew.unpack(crew));
        }
    }
}
