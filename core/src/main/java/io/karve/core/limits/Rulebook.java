package io.karve.core.limits;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Site;
import io.karve.core.job.Association;
import io.karve.core.job.HetPart;
import io.karve.core.job.Job;
import io.karve.core.job.Start;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.QosConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The terms that the site sets each job, kept until the site changes. */
final class Rulebook {
    private final Site site;
    private final Map<Payer, Terms> known = new HashMap<>();
    private final Map<List<Terms>, Terms> joined = new HashMap<>();
    private long layout = -1;
    private boolean empty;
    private boolean namesGroups;

    Rulebook(Site site) {
        this.site = site;
    }

    private void refresh() {
        if (layout != site.layout()) {
            layout = site.layout();
            known.clear();
            joined.clear();
            namesGroups = site.accounts().hasGroups()
                    || site.partitions().stream()
                            .anyMatch(partition -> !partition.terms().groups().isEmpty());
            empty = site.accounts().isEmpty()
                    && site.partitions().stream()
                            .allMatch(partition -> partition.terms().equals(PartitionTerms.OPEN));
        }
    }

    /** Whether there is no account, no QOS and no partition with terms. */
    boolean isEmpty() {
        refresh();
        return empty;
    }

    boolean namesGroups() {
        refresh();
        return namesGroups;
    }

    /** Drops what was worked out while the user's groups were not known. */
    void forget(String user) {
        known.keySet().removeIf(payer -> payer.user().equals(user));
    }

    Terms of(Job job, Demand demand) {
        if (demand.isHeterogeneous()) {
            return ofParts(demand.parts().stream().map(part -> of(job, part)));
        }
        PartitionConfig partition = demand.partition();
        return of(new Payer(job.owner().name(), site.accounts().of(job), partition.name()), partition.terms());
    }

    Terms of(Job job, Start start) {
        return of(job.owner().name(), start.association(), start.partition(), start.parts());
    }

    Terms of(String user, Association association, String partition, List<HetPart> parts) {
        return parts.isEmpty()
                ? of(user, association, partition)
                : ofParts(parts.stream().map(part -> of(user, association, part.partition())));
    }

    private Terms ofParts(Stream<Terms> each) {
        return allOf(each.distinct().toList());
    }

    private Terms of(String user, Association association, String partition) {
        return of(
                new Payer(user, orBuiltIn(association), partition),
                site.partition(partition).terms());
    }

    /** For a job that is under all of these at once. */
    Terms allOf(List<Terms> each) {
        return each.size() == 1 ? each.getFirst() : joined.computeIfAbsent(each, Terms::new);
    }

    /** A job that started before there were accounts or QOS counts for the built-in ones. */
    static Association orBuiltIn(Association association) {
        return new Association(
                association.account().isEmpty() ? AccountConfig.ROOT : association.account(),
                QosConfig.orNormal(association.qos()));
    }

    private Terms of(Payer payer, PartitionTerms partition) {
        refresh();
        return known.computeIfAbsent(payer, _ -> new Terms(site.accounts(), payer, partition));
    }
}
