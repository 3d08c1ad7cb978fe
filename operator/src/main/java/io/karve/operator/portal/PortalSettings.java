package io.karve.operator.portal;

import io.karve.jobspec.value.InvalidInputException;
import java.net.URI;

/**
 * Where the dashboard is, and who vouches for its readers.
 *
 * @param url what people open
 * @param issuer exactly as the provider's tokens have it
 */
public record PortalSettings(URI url, URI issuer, String clientId, String clientSecret, String scopes, Claims claims) {
    static final String CALLBACK = "/callback";

    public PortalSettings {
        requirePrivate("KARVE_DASHBOARD_URL", url);
        requirePrivate("KARVE_OIDC_ISSUER", issuer);
    }

    URI callback() {
        return url.resolve(CALLBACK);
    }

    private static void requirePrivate(String name, URI address) {
        if (!"https".equals(address.getScheme()) && !"127.0.0.1".equals(address.getHost())) {
            throw new InvalidInputException(
                    name + " is " + address + ", where passwords and tokens would travel in the clear; use https");
        }
    }

    @Override
    public String toString() {
        return url + " with sign-in at " + issuer;
    }
}
