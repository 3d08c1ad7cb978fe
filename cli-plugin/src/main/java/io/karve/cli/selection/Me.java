package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;

/** The caller, as a filter names a user. */
public final class Me {
    private Me() {}

    public static String uid(Caller caller, Gateway gateway) {
        return gateway.isLocal() ? Long.toString(caller.uid()) : uid(gateway.call(new GatewayCall.WhoAmI()));
    }

    public static String uid(GatewayCall.Identity identity) {
        if (identity.user() == null) {
            throw new InvalidInputException("your Kubernetes identity has no Unix user; name one with --user");
        }
        return Long.toString(identity.user().uid());
    }
}
