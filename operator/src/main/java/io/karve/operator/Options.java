package io.karve.operator;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.accounting.Database;
import io.karve.operator.election.Replica;
import io.karve.operator.portal.PortalSettings;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * How the operator was started.
 *
 * @param namespace its own, with its CA, its Lease, its counters and the agents' ServiceAccount
 * @param bindAddress where the ports of {@code self} listen
 * @param replicas how many there are meant to be
 * @param portal absent where there is no Ingress, and so no port for one
 */
record Options(
        String namespace,
        String jobsNamespace,
        Database database,
        String bindAddress,
        Replica self,
        int replicas,
        @Nullable PortalSettings portal) {
    Options {
        if (replicas > 1 && !database.isShared()) {
            throw new InvalidInputException(
                    "KARVE_REPLICAS is " + replicas
                            + ", but replicas cannot share SQLite; run one, or give a PostgreSQL database in KARVE_DATABASE_URL");
        }
    }

    InetSocketAddress gateway() {
        return new InetSocketAddress(bindAddress, self.gatewayPort());
    }

    InetSocketAddress dashboard() {
        return new InetSocketAddress(bindAddress, self.dashboardPort());
    }

    InetSocketAddress agents() {
        return new InetSocketAddress(bindAddress, self.agentPort());
    }
}
