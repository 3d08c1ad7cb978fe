package io.karve.cli.multicluster;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.table.Sheet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A command's way through the clusters that it was given, or with none through the caller's own. */
public final class Tour {
    /** Gives an exit code. */
    public interface Errand {
        int run(Stop cluster) throws IOException;
    }

    private final String command;
    private final Caller caller;
    private final Search.Found found;
    private @Nullable Sheet<?> sheet;
    private boolean begun;

    private Tour(String command, Caller caller, Search.Found found) {
        this.command = command;
        this.caller = caller;
        this.found = found;
    }

    /** It comes before the command does anything else, which may have to start again in a process of its own. */
    public static Tour of(String command, List<String> names, Caller caller, Gateway gateway) {
        Search.Found found = names.isEmpty()
                ? new Search.Found(List.of(new Member("", gateway)), List.of(), false)
                : new Search(names, gateway).find(caller);
        if (found.members().isEmpty()) {
            throw found.problems().isEmpty()
                    ? new InvalidInputException(
                                    "--clusters: no context of the kubeconfig leads to a cluster with Karve")
                            .asRefusal()
                    : CallException.unreachable(String.join("; ", found.problems()));
        }
        found.problems()
                .forEach(problem ->
                        Command.complain(command, (found.lacks() ? "error: " : "warning: ") + problem, caller));
        return new Tour(command, caller, found);
    }

    public static boolean meansAll(String name) {
        return Search.meansAll(name);
    }

    /** Those that answered. */
    public List<Member> members() {
        return found.members();
    }

    /** For a command that works on one cluster. */
    public Gateway only() {
        if (isOfSeveral()) {
            throw new InvalidInputException("--clusters: " + command + " works on one cluster; name one, such as "
                            + members().stream().map(Member::name).collect(Collectors.joining(" or ")))
                    .asRefusal();
        }
        return members().getFirst().gateway();
    }

    public boolean isOfSeveral() {
        return members().size() > 1 || found.lacks();
    }

    /** Gives the highest exit code. A failure on one of several clusters is told, and the others still have their turn. */
    public int run(Errand errand) throws IOException {
        int status = found.lacks() ? 1 : 0;
        sheet = null;
        begun = false;
        for (Member member : members()) {
            try {
                status = Math.max(status, errand.run(new Stop(member)));
            } catch (CallException | InvalidInputException e) {
                if (members().size() == 1) {
                    throw e;
                }
                Command.complain(command, "error: " + Poll.describe(member, e), caller);
                status = Math.max(status, 1);
            }
        }
        Optional.ofNullable(sheet).ifPresent(Sheet::end);
        return status;
    }

    /** One of the clusters, in its turn. */
    public final class Stop {
        private final Member member;

        private Stop(Member member) {
            this.member = member;
        }

        public Gateway gateway() {
            return member.gateway();
        }

        /** Absent where no cluster was named. */
        public Optional<String> givenName() {
            return member.givenName();
        }

        /** This may cost a call. */
        public String name() {
            return givenName()
                    .orElseGet(() ->
                            gateway().call(new GatewayCall.DescribeSettings()).cluster());
        }

        public boolean isOneOfSeveral() {
            return isOfSeveral();
        }

        /** Begins its listing, with an empty line after another cluster's. */
        public void separate() {
            if (begun) {
                caller.out().println();
            }
            begun = true;
        }

        /** The one sheet that all the clusters fill. The first opens it, and the tour ends it. */
        @SuppressWarnings("unchecked")
        public <C> Sheet<C> sheet(Supplier<Sheet<C>> opening) {
            if (sheet == null) {
                sheet = opening.get();
            }
            Sheet<C> shared = (Sheet<C>) sheet;
            return new Sheet<>() {
                @Override
                public void row(Function<C, ? extends @Nullable Object> cells) {
                    shared.row(cells);
                }
            };
        }
    }
}
