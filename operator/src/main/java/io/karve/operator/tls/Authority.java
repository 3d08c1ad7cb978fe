package io.karve.operator.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyStore;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** The cluster's certificate authority, kept in a Secret. It vouches for the operator and for each node's agent. */
public final class Authority {
    private static final String NAME = "karve-ca";
    private static final String API_SERVICE = "v1.gateway.karve.io";
    private static final String CERTIFICATE = "tls.crt";
    private static final String KEY = "tls.key";
    /** What Kubernetes allows, which leaves out wildcards. */
    private static final Pattern NODE_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");

    private final KubernetesClient client;
    private final String namespace;
    private final Issuer issuer;
    private final String caPem;
    private final KeyManagerFactory serverKeys;

    private Authority(KubernetesClient client, String namespace) throws GeneralSecurityException, IOException {
        this.client = client;
        this.namespace = namespace;
        Secret secret = loadOrCreate();
        issuer = new Issuer(
                Pem.privateKey(entry(secret, KEY)),
                Pem.certificates(entry(secret, CERTIFICATE)).getFirst());
        issuer.certificate().checkValidity();
        caPem = Pem.of(issuer.certificate());
        serverKeys = newServerKeys();
    }

    /** Loads the CA, or makes it. Operators that start together end up with the same one. */
    public static Authority open(KubernetesClient client, String namespace) {
        try {
            return new Authority(client, namespace);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(
                    "cannot use the CA in the Secret " + namespace + "/" + NAME + " (" + e.getMessage()
                            + "); restore the Secret, or delete it and restart the operator to get a new CA",
                    e);
        }
    }

    private Secret loadOrCreate() throws GeneralSecurityException, IOException {
        var stored = client.secrets().inNamespace(namespace).withName(NAME);
        Secret found = stored.get();
        if (found != null) {
            return found;
        }
        Issuer made = Issuer.create("Karve CA");
        try {
            return client.resource(new SecretBuilder()
                            .withNewMetadata()
                            .withNamespace(namespace)
                            .withName(NAME)
                            .endMetadata()
                            .withType("kubernetes.io/tls")
                            .addToData(CERTIFICATE, base64(Pem.of(made.certificate())))
                            .addToData(KEY, base64(Pem.of(made.key())))
                            .build())
                    .create();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
            return stored.require();
        }
    }

    /** The server's key lives in memory only, and is new at each start. */
    private KeyManagerFactory newServerKeys() throws GeneralSecurityException, IOException {
        KeyPair keys = Issuer.newKeys();
        X509Certificate certificate = issuer.forServer(serverName(), keys.getPublic());
        certificate.verify(issuer.certificate().getPublicKey());
        // JKS, because PKCS12 spends a noticeable time on encrypting a key that is never written.
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("server", keys.getPrivate(), new char[0], new X509Certificate[] {certificate});
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, new char[0]);
        return factory;
    }

    /** Tells agents, by a ConfigMap, and the API server, by the APIService, to trust this CA. */
    public void publish() {
        client.resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(NAME)
                        .endMetadata()
                        .addToData("ca.crt", caPem)
                        .build())
                .createOr(NonDeletingOperation::update);
        String patch = client.getKubernetesSerialization().asJson(Map.of("spec", Map.of("caBundle", base64(caPem))));
        client.apiServices().withName(API_SERVICE).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
    }

    /** The name in the operator's certificate. */
    public String serverName() {
        return "karve-gateway." + namespace + ".svc";
    }

    /** The operator's key and certificate. */
    public KeyManagerFactory serverKeys() {
        return serverKeys;
    }

    /** For a server that shows the operator's certificate, and takes client certificates only from those given. */
    public SSLContext serverContext(TrustManager... clients) {
        try {
            var context = SSLContext.getInstance("TLS");
            context.init(serverKeys.getKeyManagers(), clients, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A certificate in DER form for an agent's EC public key in X.509 form, good for both ends of TLS. */
    public Bytes certify(String node, Bytes publicKey) {
        // Some TLS clients fall back on the common name, so no node gets the operator's.
        if (!NODE_NAME.matcher(node).matches() || node.equals(serverName())) {
            throw new CallException(CallException.Kind.FORBIDDEN, "a node may not be named " + node);
        }
        try {
            PublicKey key = KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(publicKey.array()));
            return new Bytes(issuer.forNode(node, key).getEncoded());
        } catch (InvalidKeySpecException e) {
            throw new CallException(
                    CallException.Kind.INVALID, "the key of " + node + " is not an EC public key in X.509 form");
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("cannot certify " + node, e);
        }
    }

    private static String entry(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
