package io.karve.operator.election;

import java.net.InetSocketAddress;

/** One process of the operator, and where the others reach its two ports. */
public record Replica(String name, String host, int gatewayPort, int agentPort) {
    public InetSocketAddress gateway() {
        return new InetSocketAddress(host, gatewayPort);
    }

    public InetSocketAddress agents() {
        return new InetSocketAddress(host, agentPort);
    }
}
