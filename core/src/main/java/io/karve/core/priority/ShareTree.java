package io.karve.core.priority;

import io.karve.core.accounts.Accounts;
import io.karve.core.site.AccountConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * The accounts and their members, for fair-share. At each level, who has used least for each share comes first, with all
 * beneath, as in Slurm's Fair Tree. Each takes a step down from 1 that grows with their part of the use, and a user's factor
 * is the middle of their own step. So idle users do not thin out the steps between the others.
 */
final class ShareTree {
    /**
     * A step is this much of the part of use, and the rest of its square. So among many users fair-share moves a job by
     * hours, which keeps the longest waits short, and against one who takes much of the machine by weeks.
     */
    private static final double LINEAR = 0.05;

    private static final class Branch {
        final String account;
        final String user;
        final int shares;
        final List<Branch> children;
        final int index;

        /** The last order, which seldom changes and so is quick to sort again. */
        final Branch[] leastUseFirst;

        final List<Decaying> sources;
        double use;
        double usePerShare;

        Branch(String account, String user, int shares, List<Branch> children, List<Decaying> sources, int index) {
            this.account = account;
            this.user = user;
            this.shares = shares;
            this.children = children;
            this.sources = sources;
            this.index = index;
            leastUseFirst = children.toArray(Branch[]::new);
        }
    }

    private final Map<Member, Branch> branches = new HashMap<>();
    private final Branch root;

    ShareTree(Accounts accounts, Map<Member, Decaying> use) {
        var byAccount = new HashMap<String, Map<String, List<Decaying>>>();
        use.forEach((member, used) -> byAccount
                .computeIfAbsent(
                        accounts.account(member.account()).isPresent() ? member.account() : AccountConfig.ROOT,
                        _ -> new HashMap<>())
                .computeIfAbsent(member.user(), _ -> new ArrayList<>())
                .add(used));
        root = grow(accounts.account(AccountConfig.ROOT).orElseThrow(), accounts, byAccount);
    }

    private Branch grow(AccountConfig account, Accounts accounts, Map<String, Map<String, List<Decaying>>> byAccount) {
        var users = new TreeMap<>(byAccount.getOrDefault(account.name(), Map.of()));
        account.users().keySet().forEach(user -> users.putIfAbsent(user, List.of()));
        var children = new ArrayList<Branch>();
        users.forEach((user, used) ->
                children.add(enter(account.name(), user, account.member(user).shares(), List.of(), used)));
        accounts.children(account.name()).forEach(child -> children.add(grow(child, accounts, byAccount)));
        return enter(account.name(), "", account.shares(), children, List.of());
    }

    private Branch enter(String account, String user, int shares, List<Branch> children, List<Decaying> sources) {
        var branch = new Branch(account, user, shares, children, sources, branches.size());
        branches.put(new Member(account, user), branch);
        return branch;
    }

    /** Each member's factor at one moment, from 0 to 1. An account that does not exist counts as the root. */
    ToDoubleFunction<Member> factors(ToDoubleFunction<Decaying> amounts) {
        weigh(root, amounts);
        double[] factors = new double[branches.size()];
        lay(root, 1, root.use > 0 ? 1 : 0, factors);
        return member -> factors[branchOf(member).index];
    }

    private Branch branchOf(Member member) {
        Branch own = branches.get(member);
        if (own != null) {
            return own;
        }
        Branch account = branches.getOrDefault(new Member(member.account(), ""), root);
        return branches.getOrDefault(new Member(account.account, member.user()), account);
    }

    private static void weigh(Branch branch, ToDoubleFunction<Decaying> amounts) {
        branch.use = 0;
        for (Decaying source : branch.sources) {
            branch.use += amounts.applyAsDouble(source);
        }
        for (Branch child : branch.leastUseFirst) {
            weigh(child, amounts);
            branch.use += child.use;
        }
        branch.usePerShare = branch.shares == 0 ? Double.POSITIVE_INFINITY : branch.use / branch.shares;
    }

    /** Gives the branch the factors from the top down over this width. Siblings that tie share one range. */
    private static void lay(Branch branch, double top, double width, double[] factors) {
        factors[branch.index] = Math.max(0, branch.user.isEmpty() ? top : top - width / 2);
        Branch[] order = branch.leastUseFirst;
        Arrays.sort(order, (one, other) -> Double.compare(one.usePerShare, other.usePerShare));
        double next = top;
        for (int first = 0, end = 0; first < order.length; first = end) {
            double range = 0;
            for (; end < order.length && order[end].usePerShare == order[first].usePerShare; end++) {
                double part = part(order[end].use, branch.use);
                range += width * part * (LINEAR + (1 - LINEAR) * part);
            }
            for (int tied = first; tied < end; tied++) {
                lay(order[tied], next, range, factors);
            }
            next -= range;
        }
    }

    private static double part(double some, double all) {
        return all > 0 ? some / all : 0;
    }

    /** From the root down: each account, then its users, then its accounts, by name. */
    List<Standing> standings(ToDoubleFunction<Decaying> amounts) {
        var all = new ArrayList<Standing>();
        list(root, 0, 0, 1, factors(amounts), all);
        return all;
    }

    private void list(
            Branch branch,
            int depth,
            double partOfShares,
            double partOfUse,
            ToDoubleFunction<Member> factors,
            List<Standing> all) {
        all.add(new Standing(
                branch.account,
                branch.user,
                depth,
                branch.shares,
                branch.use,
                partOfShares,
                partOfUse,
                part(branch.use, root.use),
                factors.applyAsDouble(new Member(branch.account, branch.user))));
        double shares =
                branch.children.stream().mapToDouble(child -> child.shares).sum();
        branch.children.forEach(
                child -> list(child, depth + 1, part(child.shares, shares), part(child.use, branch.use), factors, all));
    }
}
