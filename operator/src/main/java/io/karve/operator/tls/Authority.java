package io.karve.operator.tls;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.time.InstantSource;
import java.util.regex.Pattern;
import javax.crypto.KDF;
import javax.crypto.spec.HKDFParameterSpec;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509KeyManager;

/** The cluster's certificate authority. It vouches for the operator and for each node's agent, and renews itself. */
public final class Authority {
    /** What Kubernetes allows, which leaves out wildcards. */
    private static final Pattern NODE_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");

    private final CaStore store;
    private final InstantSource clock;
    private final String serverName;
    private final ServerKeys serverKeys;
    private volatile Lineage lineage;

    private Authority(CaStore store, InstantSource clock) throws GeneralSecurityException, IOException {
        this.store = store;
        this.clock = clock;
        serverName = "karve-gateway." + store.namespace() + ".svc";
        serverKeys = new ServerKeys(serverName);
        Instant now = clock.instant();
        lineage = store.current(now);
        serverKeys.renewIfDue(lineage.signer(now), now);
    }

    /** Loads the CA, or makes it. Operators that start together end up with the same one. */
    public static Authority open(KubernetesClient client, String namespace, InstantSource clock) {
        var store = new CaStore(client, namespace);
        try {
            return new Authority(store, clock);
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(store, e);
        }
    }

    /** Signs a certificate that nobody sees. Checking BouncyCastle's signed jars takes a good part of a second. */
    public static void rehearse() {
        try {
            Pem.of(Issuer.create("rehearsal", Instant.now()).certificate());
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Renews what is due, and has agents and the API server trust what they should. To be called now and then. */
    public synchronized void maintain() {
        Instant now = clock.instant();
        try {
            serverKeys.renewIfDue(lineage.signer(now), now);
            if (lineage.isDue(now)) {
                lineage = store.current(now);
            }
            store.publish(lineage.trusted(now));
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(store, e);
        }
    }

    private static IllegalStateException unusable(CaStore store, Exception cause) {
        return new IllegalStateException(
                "cannot use the CA in the Secret " + store.namespace() + "/" + CaStore.NAME + " (" + cause.getMessage()
                        + "); restore the Secret, or delete it and restart the operator to get a new CA",
                cause);
    }

    /** The operator's key, and its certificate as it is at each handshake. */
    public X509KeyManager serverKeys() {
        return serverKeys;
    }

    /** 32 bytes that every replica arrives at, and that change with the CA. */
    public byte[] secretFor(String purpose) {
        try {
            byte[] key = lineage.newest().key().getEncoded();
            var derivation =
                    HKDFParameterSpec.ofExtract().addIKM(key).thenExpand(purpose.getBytes(StandardCharsets.UTF_8), 32);
            return KDF.getInstance("HKDF-SHA256").deriveData(derivation);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** For a server that shows the operator's certificate, and asks for none. */
    public SSLContext serverContext() {
        try {
            var context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {serverKeys}, new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A certificate in DER form for an agent's EC public key in X.509 form, good for both ends of TLS. */
    public Bytes certify(String node, Bytes publicKey) {
        // Some TLS clients fall back on the common name, so no node gets the operator's.
        if (!NODE_NAME.matcher(node).matches() || node.equals(serverName)) {
            throw new CallException(CallException.Kind.FORBIDDEN, "a node may not be named " + node);
        }
        Instant now = clock.instant();
        try {
            PublicKey key = KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(publicKey.array()));
            return new Bytes(lineage.signer(now).forNode(node, key, now).getEncoded());
        } catch (InvalidKeySpecException e) {
            throw new CallException(
                    CallException.Kind.INVALID, "the key of " + node + " is not an EC public key in X.509 form");
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("cannot certify " + node, e);
        }
    }
}
