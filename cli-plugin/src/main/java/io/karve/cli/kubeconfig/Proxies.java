package io.karve.cli.kubeconfig;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The way to the API server, chosen as kubectl chooses it. */
final class Proxies {
    private Proxies() {}

    /** {@code named} is the cluster's own proxy, to which no variable makes an exception. */
    static Proxy choose(URI server, Optional<String> named, Function<String, Optional<String>> variables) {
        Function<String, Optional<String>> eitherCase =
                name -> variables.apply(name).or(() -> variables.apply(name.toLowerCase(Locale.ROOT)));
        return named.or(() -> eitherCase
                        .apply("HTTPS_PROXY")
                        .filter(_ ->
                                !isDirect(server, eitherCase.apply("NO_PROXY").orElse(""))))
                .map(Proxies::parse)
                .orElse(Proxy.NO_PROXY);
    }

    private static boolean isDirect(URI server, String exceptions) {
        String host = server.getHost().toLowerCase(Locale.ROOT);
        String port = ":" + (server.getPort() < 0 ? 443 : server.getPort());
        return host.equals("localhost")
                || Stream.of(("127.0.0.0/8,::1," + exceptions)
                                .toLowerCase(Locale.ROOT)
                                .split(",", -1))
                        .map(String::strip)
                        .filter(rule -> !rule.isEmpty())
                        .anyMatch(rule -> covers(rule, host)
                                || (rule.endsWith(port)
                                        && covers(rule.substring(0, rule.length() - port.length()), host)));
    }

    /** A name stands for itself and all beneath it, and after a dot for only those beneath it. */
    private static boolean covers(String rule, String host) {
        if (rule.equals("*")) {
            return true;
        }
        Optional<byte[]> address = address(host);
        if (address.isPresent()) {
            return isWithin(address.get(), rule);
        }
        String name = rule.startsWith("*.") ? rule.substring(1) : rule;
        return name.startsWith(".") ? host.endsWith(name) : ("." + host).endsWith("." + name);
    }

    /** The range is one address, or in CIDR form. */
    private static boolean isWithin(byte[] address, String range) {
        String[] parts = range.split("/", 2);
        if (parts.length > 1 && !parts[1].matches("\\d{1,3}")) {
            return false;
        }
        int bits = address.length * Byte.SIZE;
        int free = parts.length > 1 ? bits - Integer.parseInt(parts[1]) : 0;
        return address(parts[0])
                .filter(base -> base.length == address.length)
                .filter(base ->
                        new BigInteger(1, base).xor(new BigInteger(1, address)).bitLength() <= free)
                .isPresent();
    }

    private static Optional<byte[]> address(String text) {
        try {
            return Optional.of(InetAddress.ofLiteral(text).getAddress());
        } catch (IllegalArgumentException name) {
            return Optional.empty();
        }
    }

    private static Proxy parse(String url) {
        URI proxy = Kubeconfig.uri("http", url);
        boolean socks = proxy.getScheme().startsWith("socks");
        int usualPort = socks ? 1080 : 80;
        return new Proxy(
                socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
                InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort() < 0 ? usualPort : proxy.getPort()));
    }
}
