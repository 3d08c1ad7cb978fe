package io.karve.operator.store;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.election.Tenure;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.function.BiConsumer;

/** Texts that must outlive the operator for a while, each in a ConfigMap with this label. Any thread may call. */
public record Drawer(KubernetesClient client, String namespace, Tenure tenure, String label) {
    /** A ConfigMap holds 1 MiB. */
    public static final int MOST_CHARS = 1_000_000;

    private static final String KEY = "content";
    private static final long LISTED_AT_ONCE = 500;

    /** Gives the reader each name and its text, in the order of the names. One that it refuses is passed over. */
    public void readAll(BiConsumer<String, String> reader) {
        String next = null;
        do {
            var list = client.configMaps()
                    .inNamespace(namespace)
                    .withLabel(label)
                    .list(new ListOptionsBuilder()
                            .withLimit(LISTED_AT_ONCE)
                            .withContinue(next)
                            .build());
            for (ConfigMap map : list.getItems()) {
                try {
                    reader.accept(map.getMetadata().getName(), map.getData().getOrDefault(KEY, ""));
                } catch (InvalidInputException | UncheckedIOException e) {
                    System.getLogger(Drawer.class.getName()).log(Level.ERROR, "passing over " + e.getMessage());
                }
            }
            next = list.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
    }

    /** One that fails may have been made all the same. */
    public void put(String name, String text) {
        tenure.require();
        client.resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(name)
                        .addToLabels(label, "true")
                        .endMetadata()
                        .addToData(KEY, text)
                        .build())
                .create();
    }

    public void discard(String name) {
        tenure.require();
        client.configMaps().inNamespace(namespace).withName(name).delete();
    }
}
