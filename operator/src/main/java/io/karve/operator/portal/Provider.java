package io.karve.operator.portal;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import io.karve.operator.identity.KubernetesUser;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The site's identity provider, asked by the authorization code flow with PKCE. */
final class Provider {
    private static final int TIMEOUT_MILLIS = 10_000;
    /** Anyone can begin a sign-in, which must not make the operator flood the provider. */
    private static final Duration KEEP_ADDRESSES = Duration.ofMinutes(10);

    /** A sign-in that has begun, and the page that follows it. */
    record Attempt(String state, String nonce, String verifier, String then) {
        static Attempt begin(String then) {
            return new Attempt(new State().getValue(), new Nonce().getValue(), new CodeVerifier().getValue(), then);
        }
    }

    private record Discovered(OIDCProviderMetadata addresses, Instant at) {}

    private final PortalSettings settings;
    private final ClientID client;
    private volatile @Nullable Discovered discovered;

    Provider(PortalSettings settings) {
        this.settings = settings;
        client = new ClientID(settings.clientId());
    }

    URI signInPage(Attempt attempt) {
        Scope scopes = Scope.parse("openid " + settings.scopes());
        return new AuthenticationRequest.Builder(ResponseType.CODE, scopes, client, settings.callback())
                .endpointURI(addresses().getAuthorizationEndpointURI())
                .state(new State(attempt.state()))
                .nonce(new Nonce(attempt.nonce()))
                .codeChallenge(new CodeVerifier(attempt.verifier()), CodeChallengeMethod.S256)
                .build()
                .toURI();
    }

    KubernetesUser redeem(String code, Attempt attempt) {
        OIDCProviderMetadata addresses = addresses();
        try {
            var keys = JWKSourceBuilder.create(
                            addresses.getJWKSetURI().toURL(),
                            new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS))
                    .refreshAheadCache(false)
                    .build();
            var validator = new IDTokenValidator(
                    addresses.getIssuer(),
                    client,
                    new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys),
                    null);
            JWT token = idToken(addresses.getTokenEndpointURI(), code, attempt);
            return settings.claims()
                    .userOf(validator
                            .validate(token, new Nonce(attempt.nonce()))
                            .toJWTClaimsSet()
                            .getClaims());
        } catch (BadJOSEException | JOSEException | GeneralException e) {
            throw Claims.refusal(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private JWT idToken(URI endpoint, String code, Attempt attempt) throws IOException, GeneralException {
        var grant = new AuthorizationCodeGrant(
                new AuthorizationCode(code), settings.callback(), new CodeVerifier(attempt.verifier()));
        HTTPRequest request = new TokenRequest.Builder(
                        endpoint, new ClientSecretBasic(client, new Secret(settings.clientSecret())), grant)
                .build()
                .toHTTPRequest();
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        TokenResponse response = OIDCTokenResponseParser.parse(request.send());
        if (!(response instanceof OIDCTokenResponse granted)) {
            throw Claims.refusal(
                    "it gave no token, and said " + response.toErrorResponse().getErrorObject());
        }
        return Optional.ofNullable(granted.getOIDCTokens().getIDToken())
                .orElseThrow(() -> Claims.refusal("it gave no ID token"));
    }

    private OIDCProviderMetadata addresses() {
        Discovered known = discovered;
        if (known == null || known.at().plus(KEEP_ADDRESSES).isBefore(Instant.now())) {
            try {
                known = new Discovered(
                        OIDCProviderMetadata.resolve(new Issuer(settings.issuer()), TIMEOUT_MILLIS, TIMEOUT_MILLIS),
                        Instant.now());
            } catch (GeneralException | IOException e) {
                throw unreachable(e);
            }
            discovered = known;
        }
        return known.addresses();
    }

    private CallException unreachable(Exception cause) {
        return new CallException(
                CallException.Kind.UNAVAILABLE,
                "The identity provider " + settings.issuer() + " cannot be used (" + cause.getMessage()
                        + "). Try again, or ask an admin.");
    }
}
