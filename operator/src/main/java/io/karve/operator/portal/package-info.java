/**
 * The dashboard behind an Ingress: signs people in by OpenID Connect, and passes their calls to the gateway.
 * Touches its port, the site's identity provider and the gateway.
 */
package io.karve.operator.portal;
