package io.karve.node.agent.network;

import io.karve.jobspec.value.InvalidInputException;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A TCP address as host:port, with an IPv6 host in brackets. */
public record Endpoint(String host, int port) {
    private static final Pattern FORM = Pattern.compile("\\[?(.+?)]?:(\\d{1,5})");

    public static Endpoint parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new InvalidInputException("\"" + text + "\" is not an address like 10.0.0.7:6818");
        }
        return new Endpoint(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    /** Looks the host up afresh. */
    public InetSocketAddress resolve() {
        return new InetSocketAddress(host, port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
