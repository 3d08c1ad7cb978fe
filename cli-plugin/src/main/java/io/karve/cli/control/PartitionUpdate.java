package io.karve.cli.control;

import io.karve.cli.selection.Lists;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.SiteEdit;
import io.karve.protocol.gateway.SiteField;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Reads the words of {@code scontrol create}, {@code update} and {@code delete} for partitions. */
final class PartitionUpdate {
    private static final String NAME = "(?is)part(ition(name)?)?(=.*)?";

    private PartitionUpdate() {}

    static boolean isMeant(List<String> words) {
        return words.stream().anyMatch(word -> word.matches(NAME))
                && !JobUpdate.isMeant(words)
                && !ReservationWords.isMeant(words);
    }

    static GatewayCall.EditSite parse(SiteEdit.Verb verb, List<String> words) {
        var names = new ArrayList<String>();
        var settings = new ArrayList<SiteEdit.Setting>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            String[] pair = word.split("=", 2);
            if (word.matches(NAME)) {
                String list = pair.length == 2 ? pair[1] : rest.hasNext() ? rest.next() : "";
                names.addAll(InvalidInputException.at("PartitionName", () -> Lists.split(list)));
            } else {
                Keywords.ofPartitions().refuse(pair[0].replaceFirst("[+-]$", ""));
                settings.add(SiteEdit.Setting.parse(word));
            }
        }
        if (verb == SiteEdit.Verb.DELETE && !settings.isEmpty()) {
            throw new InvalidInputException("expected delete PartitionName=NAME, and no more");
        }
        if (verb == SiteEdit.Verb.MODIFY && settings.isEmpty()) {
            throw new InvalidInputException("No changes specified; add KEY=VALUE, such as State=DRAIN");
        }
        if (verb == SiteEdit.Verb.ADD && settings.stream().noneMatch(setting -> setting.field() == SiteField.NODES)) {
            throw new InvalidInputException("name the partition's nodes, with Nodes=LIST or Nodes=ALL");
        }
        return new GatewayCall.EditSite(
                new SiteEdit(verb, SiteEdit.Subject.PARTITION, names, List.of(), settings), true);
    }
}
