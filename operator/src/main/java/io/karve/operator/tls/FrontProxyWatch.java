package io.karve.operator.tls;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.lang.System.Logger.Level;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509TrustManager;

/** Follows the front proxy's settings, and lets through the TLS handshakes that the newest usable ones allow. */
public final class FrontProxyWatch implements X509TrustManager, AutoCloseable {
    private final SharedIndexInformer<ConfigMap> informer;
    private volatile FrontProxy current;

    public FrontProxyWatch(KubernetesClient client) {
        var published = client.configMaps().inNamespace(FrontProxy.NAMESPACE).withName(FrontProxy.NAME);
        current = FrontProxy.of(published.get(), client.getKubernetesSerialization());
        informer = published.runnableInformer(0).addEventHandler(new ResourceEventHandler<ConfigMap>() {
            @Override
            public void onAdd(ConfigMap settings) {
                try {
                    current = FrontProxy.of(settings, client.getKubernetesSerialization());
                } catch (IllegalStateException e) {
                    System.getLogger(FrontProxyWatch.class.getName())
                            .log(Level.WARNING, "keeping the earlier settings: " + e.getMessage());
                }
            }

            @Override
            public void onUpdate(ConfigMap before, ConfigMap settings) {
                onAdd(settings);
            }

            @Override
            public void onDelete(ConfigMap settings, boolean finalStateUnknown) {
                // The API server puts it back.
            }
        });
        var _ = informer.exceptionHandler((_, _) -> true).start();
    }

    public FrontProxy current() {
        return current;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        current.trustManager().checkClientTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("the front proxy is only ever a client");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return current.trustManager().getAcceptedIssuers();
    }

    @Override
    public void close() {
        informer.close();
    }
}
