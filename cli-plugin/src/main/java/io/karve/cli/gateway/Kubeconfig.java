package io.karve.cli.gateway;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;

/** The API server and the credentials that a kubeconfig names. Fabric8 reads it, and runs its exec plugin. */
final class Kubeconfig {
    private final Config config;
    private final String namespace;
    private final SSLSocketFactory tls;

    private Kubeconfig(Config config, String namespace) throws GeneralSecurityException, IOException {
        this.config = config;
        this.namespace = namespace;
        var context = SSLContext.getInstance("TLS");
        context.init(SSLUtils.keyManagers(config), SSLUtils.trustManagers(config), null);
        tls = context.getSocketFactory();
    }

    static Kubeconfig read(KubeChoice choice) {
        if (choice.file() != null) {
            System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, choice.file());
        }
        try {
            Config config = Config.autoConfigure(choice.context());
            requireCluster(choice, config);
            String namespace = choice.namespace() != null
                    ? choice.namespace()
                    : Objects.requireNonNullElse(config.getNamespace(), "default");
            if (!namespace.matches("[a-z0-9-]{1,63}")) {
                throw new InvalidInputException("\"" + namespace + "\" cannot be a namespace");
            }
            return new Kubeconfig(config, namespace);
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new CallException(CallException.Kind.INVALID, "cannot use the kubeconfig: " + e.getMessage());
        }
    }

    /** Fabric8 would fall back to another context, or to a guessed address. */
    private static void requireCluster(KubeChoice choice, Config config) {
        var context = config.getCurrentContext();
        if (choice.context() != null && (context == null || !choice.context().equals(context.getName()))) {
            throw new InvalidInputException("it has no context named " + choice.context());
        }
        boolean inPod = System.getenv(Config.KUBERNETES_SERVICE_HOST_PROPERTY.toUpperCase(Locale.ROOT)) != null;
        if (context == null && (choice.file() != null || !inPod)) {
            throw new InvalidInputException(
                    "none with a current context was found; set KUBECONFIG, or run this on a node of the cluster");
        }
    }

    String server() {
        return config.getMasterUrl().replaceFirst("/$", "");
    }

    /** A request, not yet sent, for one of the gateway's resources. */
    HttpURLConnection open(String resource) throws IOException {
        URI address = URI.create(server() + GatewayCall.API + "/namespaces/" + namespace + "/" + resource);
        var request = (HttpURLConnection) address.toURL().openConnection(proxyFor(address.getHost()));
        request.setInstanceFollowRedirects(false);
        if (request instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls);
            if (config.isDisableHostnameVerification()) {
                secure.setHostnameVerifier((_, _) -> true);
            }
        }
        String token = config.getOauthToken() != null ? config.getOauthToken() : config.getAutoOAuthToken();
        if (token != null) {
            request.setRequestProperty("Authorization", "Bearer " + token.strip());
        }
        return request;
    }

    private Proxy proxyFor(String host) {
        String[] direct = Objects.requireNonNullElse(config.getNoProxy(), new String[0]);
        if (config.getHttpsProxy() == null
                || host.equals("localhost")
                || host.startsWith("127.")
                || Stream.of(direct)
                        .anyMatch(end -> end.equals("*") || (!end.isBlank() && host.endsWith(end.strip())))) {
            return Proxy.NO_PROXY;
        }
        URI proxy = URI.create(
                config.getHttpsProxy().contains("://") ? config.getHttpsProxy() : "http://" + config.getHttpsProxy());
        return new Proxy(
                proxy.getScheme().startsWith("socks") ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
                InetSocketAddress.createUnresolved(proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort()));
    }
}
