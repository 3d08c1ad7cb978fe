package io.karve.operator.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ConfigMapListBuilder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FeedTest {
    private final Loop loop = new Loop(1, () -> true, _ -> {});
    private final List<String> seen = new ArrayList<>();
    private final Feed<ConfigMap> feed = new Feed<>(
            loop,
            put -> seen.add(put.getMetadata().getUid() + "@" + put.getMetadata().getResourceVersion()),
            key -> seen.add("-" + key));

    private static ConfigMap resource(String name, String uid, int version) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid(uid)
                .withResourceVersion("" + version)
                .endMetadata()
                .build();
    }

    private List<String> afterListing(ConfigMap listed) {
        try (loop) {
            loop.start(
                    () -> feed.restore(new ConfigMapListBuilder()
                            .withNewMetadata()
                            .withResourceVersion("10")
                            .endMetadata()
                            .withItems(listed)
                            .build()),
                    _ -> {});
            return loop.ask(() -> seen);
        }
    }

    @Test
    void eventsFromBeforeTheListOrFromBeforeADeletionChangeNothing() {
        feed.changed(resource("a", "a1", 7));
        feed.changed(resource("deleted-before-the-list", "b1", 9));
        feed.deleted(resource("a", "a0", 5));
        feed.changed(resource("a", "a1", 12));
        feed.changed(resource("a", "a1", 11));
        feed.deleted(resource("c", "c1", 14));
        feed.changed(resource("c", "c1", 13));

        assertThat(afterListing(resource("a", "a1", 8))).containsExactly("a1@8", "a1@12");
    }

    @Test
    void aNamesakeOrItsDeletionRemovesTheResourceWhoseOwnDeletionWasMissed() {
        feed.changed(resource("a", "a2", 11));
        feed.deleted(resource("a", "a3", 15));

        assertThat(afterListing(resource("a", "a1", 8))).containsExactly("a1@8", "-a", "a2@11", "-a");
    }
}
