package io.karve.protocol.launch;

import java.util.List;

/**
 * What a job's image may be pulled with, in the order to try. It is never stored on a node.
 *
 * @param advice what to tell the user if the pull fails
 */
public record RegistryLogins(List<Login> logins, String advice) {
    /** The parts that a registry does not use are empty. */
    public record Login(String username, String password, String identityToken) {
        public static final Login ANONYMOUS = new Login("", "", "");

        /** Nothing of it may reach a log. */
        @Override
        public String toString() {
            return "a registry's login";
        }
    }
}
