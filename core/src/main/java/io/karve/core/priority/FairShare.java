package io.karve.core.priority;

import io.karve.core.allocation.Site;
import io.karve.core.charges.Charges;
import io.karve.core.charges.Spell;
import io.karve.core.site.PriorityConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Everyone's decayed use, and how they stand by it. */
final class FairShare implements Charges.Listener {
    /** So that a burst of events pays for one look at all users. */
    private static final long FRESH_MILLIS = 1000;

    private static final long FRESH_MILLIS_EACH = 100;

    private static final double FOREVER = 1e18;

    private final Site site;
    private final Map<Member, Decaying> use = new HashMap<>();
    private double lifetime = lifetimeOf(PriorityConfig.DEFAULT.halfLife());
    private @Nullable ShareTree tree;
    private @Nullable ToDoubleFunction<Member> factors;
    private long factorsAt;
    private long treeLayout;

    FairShare(Site site) {
        this.site = site;
    }

    private static double lifetimeOf(Duration halfLife) {
        return halfLife.isZero() ? FOREVER : halfLife.toSeconds() / Math.log(2);
    }

    @Override
    public void add(Spell spell) {
        useOf(spell).add(spell, 1, lifetime);
    }

    @Override
    public void takeBack(Spell spell) {
        useOf(spell).add(spell, -1, lifetime);
    }

    private Decaying useOf(Spell spell) {
        return use.computeIfAbsent(new Member(spell.association().account(), spell.user()), _ -> {
            tree = null;
            return new Decaying();
        });
    }

    void forgetFactors() {
        factors = null;
    }

    ToDoubleFunction<Member> at(Instant now) {
        long time = now.toEpochMilli();
        long fresh = Math.max(FRESH_MILLIS, FRESH_MILLIS_EACH * use.size());
        if (factors == null || treeLayout != site.layout() || Math.abs(time - factorsAt) >= fresh) {
            followHalfLife(time);
            if (tree == null || treeLayout != site.layout()) {
                tree = new ShareTree(site.accounts(), use);
                treeLayout = site.layout();
            }
            factors = tree.factors(used -> used.at(time, lifetime));
            factorsAt = time;
        }
        return factors;
    }

    /** With these members too, even if they have used nothing. */
    List<Standing> standings(Collection<Member> others, Instant now) {
        followHalfLife(now.toEpochMilli());
        var all = new HashMap<>(use);
        others.forEach(member -> all.putIfAbsent(member, new Decaying()));
        return new ShareTree(site.accounts(), all).standings(used -> used.at(now.toEpochMilli(), lifetime));
    }

    /** A spell must be taken back with the half-life that it was added with. */
    private void followHalfLife(long now) {
        double wanted = lifetimeOf(site.settings().priority().halfLife());
        if (wanted != lifetime) {
            List<Spell> running = site.charges().running();
            running.forEach(this::takeBack);
            use.values().forEach(used -> used.moveTo(now, lifetime));
            lifetime = wanted;
            running.forEach(this::add);
        }
    }
}
