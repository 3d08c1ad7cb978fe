package io.karve.operator.rules;

import io.karve.core.job.Owner;
import io.karve.jobspec.request.FurtherParts;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.loop.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The rules of one moment, with the groups of the owners whose jobs it is for. Only the loop asks it. */
public final class Judge {
    private final List<Rule> rules;
    private final Map<Owner, Set<String>> groups;
    private final Loop loop;

    Judge(List<Rule> rules, Map<Owner, Set<String>> groups, Loop loop) {
        this.rules = rules;
        this.groups = groups;
        this.loop = loop;
    }

    public boolean hasRules() {
        return !rules.isEmpty();
    }

    /** Throws the first refusal. */
    public Ruling rule(Owner owner, JobRequest asked, Origin origin) {
        if (rules.isEmpty()) {
            return new Ruling(asked, List.of());
        }
        if (asked.isHeterogeneous()) {
            return ruleParts(owner, asked, origin);
        }
        Set<String> own = groups.get(owner);
        if (own == null && rules.stream().anyMatch(Rule::readsGroups)) {
            throw new InvalidInputException("the groups of " + owner.name() + " are not known yet; try again");
        }
        Set<String> said = asked.toMap().keySet();
        var overrides = new ArrayList<String>();
        JobRequest request = asked;
        for (Rule rule : rules) {
            JobRequest after = rule.apply(
                    new Facts(owner, Objects.requireNonNullElse(own, Set.of()), request, origin, loop.machine()));
            after.changesFrom(request).forEach((field, value) -> {
                if (said.contains(field)) {
                    overrides.add("the site's rule " + rule.name()
                            + (value.isEmpty() ? " drops " + field : " sets " + field + " to " + value));
                }
            });
            request = after;
        }
        return new Ruling(request, overrides);
    }

    /** Each part is judged as a job. What the rules make of the whole job's fields for one part is what the next has. */
    private Ruling ruleParts(Owner owner, JobRequest asked, Origin origin) {
        var own = new ArrayList<JobRequest>();
        var given = new ArrayList<JobRequest>();
        var judged = new ArrayList<JobRequest>();
        var overrides = new ArrayList<String>();
        JobRequest shared =
                asked.only(field -> !FurtherParts.OWN.contains(field)).withFurtherParts(List.of());
        for (JobRequest part : asked.parts()) {
            JobRequest request = part.only(FurtherParts.OWN::contains).over(shared);
            Ruling ruling = InvalidInputException.at("part " + own.size(), () -> rule(owner, request, origin));
            given.add(request);
            judged.add(ruling.request());
            own.add(ruling.request().only(FurtherParts.OWN::contains));
            shared = ruling.request().only(field -> !FurtherParts.OWN.contains(field));
            overrides.addAll(ruling.overrides());
        }
        JobRequest whole = own.getFirst().over(shared).withFurtherParts(own.subList(1, own.size()));
        List<JobRequest> parts = whole.parts();
        for (int at = 0; at < parts.size(); at++) {
            JobRequest part = parts.get(at);
            Map<String, String> fromOthers = part.changesFrom(judged.get(at));
            if (!fromOthers.isEmpty()) {
                JobRequest request = given.get(at).changed(fromOthers);
                var _ = InvalidInputException.at("part " + at, () -> requireRuledAs(part, owner, request, origin));
            }
        }
        return new Ruling(whole, overrides.stream().distinct().toList());
    }

    /** For a part that has, since it was judged, got something from the rules for another. */
    private JobRequest requireRuledAs(JobRequest part, Owner owner, JobRequest request, Origin origin) {
        Set<String> disputed =
                rule(owner, request, origin).request().changesFrom(part).keySet();
        if (!disputed.isEmpty()) {
            throw new InvalidInputException("the site's rules give it another " + String.join(" and ", disputed)
                    + " than it would have in this job; submit the parts as jobs of their own");
        }
        return part;
    }
}
