package io.karve.operator.restore;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.operator.election.Tenure;
import io.karve.operator.store.Drawer;
import java.util.ArrayList;
import java.util.Optional;

/**
 * That scheduling is paused. It is stored, so that the pause outlasts the operator, and an admin deletes it to resume.
 *
 * @param seen what showed that etcd is behind
 * @param lastJobId the highest that the restored etcd had given
 */
public record Notice(String seen, long lastJobId) {
    private static final String NAME = "karve-paused";

    /** Its ConfigMap. Each call is a request. */
    public static final class Board {
        private final Drawer drawer;

        public Board(KubernetesClient client, String namespace, Tenure tenure) {
            drawer = new Drawer(client, namespace, tenure, "karve.io/paused");
        }

        Optional<Notice> read() {
            var found = new ArrayList<Notice>();
            drawer.readAll((_, text) ->
                    found.add(drawer.client().getKubernetesSerialization().unmarshal(text, Notice.class)));
            return found.stream().findFirst();
        }

        void put(Notice notice) {
            if (read().isEmpty()) {
                drawer.put(NAME, drawer.client().getKubernetesSerialization().asJson(notice));
            }
        }

        String commandToResume() {
            return "kubectl -n " + drawer.namespace() + " delete configmap " + NAME;
        }
    }
}
