package io.karve.cli.kubeconfig;

import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** The API server and the credentials that a kubeconfig names. */
public final class Kubeconfig {
    private final URI server;
    private final String namespace;
    private final @Nullable String token;
    private final Proxy proxy;
    private final boolean checksName;
    private final SSLSocketFactory tls;

    private Kubeconfig(Context context, String namespace, Environment environment)
            throws GeneralSecurityException, IOException, InterruptedException {
        if (!namespace.matches("[a-z0-9-]{1,63}")) {
            throw new InvalidInputException("\"" + namespace + "\" cannot be a namespace");
        }
        this.namespace = namespace;
        Section cluster = context.cluster();
        server = uri(
                "https",
                cluster.text("server").orElseThrow(() -> new InvalidInputException("its cluster has no server")));
        proxy = Proxies.choose(server, cluster.text("proxy-url"), Context::variable);
        checksName = !cluster.isOn("insecure-skip-tls-verify");
        Credentials credentials = Credentials.of(context, environment);
        token = credentials.token();
        tls = Tls.sockets(cluster, credentials);
        // Each connection starts with the default factory, and making the JDK's own means reading all the public
        // authorities.
        HttpsURLConnection.setDefaultSSLSocketFactory(tls);
    }

    /** The environment is the caller's, for a credential plugin; this JVM's own lacks LD_LIBRARY_PATH and more. */
    public static Kubeconfig read(KubeChoice choice, Environment environment) {
        return reading(() -> {
            Context context = Context.of(choice);
            return new Kubeconfig(
                    context, Objects.requireNonNullElse(choice.namespace(), context.namespace()), environment);
        });
    }

    /** Their names, the chosen or current one first. */
    public static List<String> contexts(KubeChoice choice) {
        return reading(() -> Context.names(choice));
    }

    private static <T> T reading(Callable<T> reader) {
        try {
            return reader.call();
        } catch (FileSystemException e) {
            throw unusable(e.getFile() + " cannot be read");
        } catch (Exception e) {
            throw unusable(e.getMessage());
        }
    }

    private static CallException unusable(@Nullable String cause) {
        return new CallException(CallException.Kind.INVALID, "cannot use the kubeconfig: " + cause);
    }

    static URI uri(String usualScheme, String text) {
        URI uri = URI.create((text.contains("://") ? text : usualScheme + "://" + text).replaceFirst("/$", ""));
        if (uri.getHost() == null) {
            throw new InvalidInputException(text + " names no host");
        }
        return uri;
    }

    public URI server() {
        return server;
    }

    /** A request, not yet sent, for one of the gateway's resources. */
    public HttpURLConnection open(String resource) throws IOException {
        var request = (HttpURLConnection) address(resource).toURL().openConnection(proxy);
        request.setInstanceFollowRedirects(false);
        if (request instanceof HttpsURLConnection secure) {
            // The default may be another context's, with its authority and the caller's certificate for it.
            secure.setSSLSocketFactory(tls);
        }
        if (request instanceof HttpsURLConnection secure && !(checksName && tls instanceof NamedServer)) {
            // With a verifier the JDK checks the name itself after the handshake, and asks only if it is wrong. Its
            // check within the handshake reads all the public authorities first.
            secure.setHostnameVerifier((host, _) -> allowMisnamed(host));
        }
        credentials().forEach(request::setRequestProperty);
        return request;
    }

    private boolean allowMisnamed(String host) {
        if (checksName) {
            throw new CallException(
                    CallException.Kind.FORBIDDEN,
                    server + ": its certificate is not for " + host
                            + "; correct the kubeconfig's server, or set its tls-server-name");
        }
        return true;
    }

    public URI address(String resource) {
        return URI.create(server + GatewayCall.API + "/namespaces/" + namespace + "/" + resource);
    }

    /** As headers. */
    public Map<String, String> credentials() {
        return token == null || token.isBlank() ? Map.of() : Map.of("Authorization", "Bearer " + token.strip());
    }

    /** A connection to the API server, by the same way and with the same checks as a request's. */
    public Socket connect(Duration timeout) throws IOException {
        boolean secure = server.getScheme().equals("https");
        int port = server.getPort() < 0 ? server.toURL().getDefaultPort() : server.getPort();
        var socket = new Socket(proxy);
        try {
            socket.connect(
                    proxy.equals(Proxy.NO_PROXY)
                            ? new InetSocketAddress(server.getHost(), port)
                            : InetSocketAddress.createUnresolved(server.getHost(), port),
                    (int) timeout.toMillis());
            return secure ? verified((SSLSocket) tls.createSocket(socket, server.getHost(), port, true)) : socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private SSLSocket verified(SSLSocket socket) {
        if (checksName) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        return socket;
    }
}
