package io.karve.operator.election;

import java.net.InetSocketAddress;

/** One process of the operator, and where the others reach its ports. */
public record Replica(String name, String host, int gatewayPort, int agentPort, int dashboardPort) {
    public InetSocketAddress gateway() {
        return new InetSocketAddress(host, gatewayPort);
    }

    public InetSocketAddress dashboard() {
        return new InetSocketAddress(host, dashboardPort);
    }

    public InetSocketAddress agents() {
        return new InetSocketAddress(host, agentPort);
    }
}
