package io.karve.operator.tls;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.jspecify.annotations.Nullable;

/**
 * How the API server proves to an aggregated API that it is the one calling. Its identity headers mean nothing unless
 * {@link #accepts} holds for the connection.
 *
 * @param allowedNames the common names that its client certificate may have; if empty, any
 * @param usernameHeaders the first of these that a request has names its user
 * @param groupHeaders each value of each of these names a group
 */
public record FrontProxy(
        X509TrustManager trustManager,
        List<String> allowedNames,
        List<String> usernameHeaders,
        List<String> groupHeaders) {
    static final String NAMESPACE = "kube-system";
    static final String NAME = "extension-apiserver-authentication";
    private static final String CLIENT_CA = "requestheader-client-ca-file";

    /** Reads what the API server has published of its --requestheader flags. */
    static FrontProxy of(@Nullable ConfigMap published, KubernetesSerialization json) {
        Map<String, String> settings = published == null ? Map.of() : published.getData();
        Function<String, List<String>> list = key -> {
            String[] values = json.unmarshal(settings.getOrDefault(key, "[]"), String[].class);
            return values == null ? List.of() : List.of(values);
        };
        try {
            return new FrontProxy(
                    Trust.in(Pem.certificates(settings.getOrDefault(CLIENT_CA, ""))),
                    list.apply("requestheader-allowed-names"),
                    list.apply("requestheader-username-headers"),
                    list.apply("requestheader-group-headers"));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(
                    "the ConfigMap " + NAMESPACE + "/" + NAME + " has no usable " + CLIENT_CA + " (" + e.getMessage()
                            + "); the API server needs its --requestheader-* and --proxy-client-* flags to serve the gateway",
                    e);
        }
    }

    /** Whether the chain that a TLS client has shown, its own certificate first, is the API server's. */
    public boolean accepts(Certificate... presented) {
        X509Certificate[] chain = Arrays.copyOf(presented, presented.length, X509Certificate[].class);
        if (chain.length == 0) {
            return false;
        }
        try {
            trustManager.checkClientTrusted(chain, chain[0].getPublicKey().getAlgorithm());
        } catch (CertificateException e) {
            return false;
        }
        return allowedNames.isEmpty() || allowedNames.contains(commonName(chain[0]));
    }

    /** The last one, as the API server's own library takes it. */
    private static String commonName(X509Certificate certificate) {
        var subject = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
        return Stream.of(subject.getRDNs())
                .flatMap(part -> Stream.of(part.getTypesAndValues()))
                .filter(attribute -> attribute.getType().equals(BCStyle.CN))
                .map(attribute -> attribute.getValue() instanceof ASN1String text ? text.getString() : "")
                .reduce("", (_, later) -> later);
    }
}
