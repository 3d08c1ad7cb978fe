package io.karve.cli.install;

import io.karve.jobspec.flags.Flag;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Completion of commands and options, from their tables. Other words complete as file names. */
final class Completion {
    static final String MARK = "# Written by karve install-commands, which replaces it.";

    private Completion() {}

    static String forBash(String program, List<Offer> offers) {
        return MARK + "\n"
                + """
            _karve() {
              local command=${1##*/} word words
              if [[ $command == karve ]]; then
                for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
                  case $word in %s) command=$word && break ;; esac
                done
              fi
              case $command in
              karve) words=%s ;;
            %s  esac
              [[ $command == karve || $2 == -* ]] || words=
              mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
              [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
            }
            complete -o default -F _karve %s
            """.formatted(
                                join(offers, "|", Offer::name),
                                quoted(join(offers, " ", Offer::name)),
                                join(
                                        offers,
                                        "",
                                        offer -> "  " + offer.name() + ") words="
                                                + quoted(join(offer.flags(), " ", Completion::bashWord)) + " ;;\n"),
                                program);
    }

    private static String bashWord(Flag flag) {
        return flag.name() + (flag.takes() == Flag.Takes.VALUE ? "=" : "");
    }

    static String forZsh(List<String> programs, List<Offer> offers) {
        return """
            #compdef %s
            %s
            local command=$service
            if [[ $command == karve ]]; then
              local -i at=${words[(i)(%s)]}
              if (( at >= CURRENT )); then
                local -a offers=(%s)
                _describe command offers
                return
              fi
              command=$words[at]
              shift $(( at - 1 )) words
              (( CURRENT -= at - 1 ))
            fi
            case $command in
            %sesac
            """.formatted(
                        String.join(" ", programs),
                        MARK,
                        join(offers, "|", Offer::name),
                        join(offers, " ", offer -> quoted(offer.name() + ":" + offer.summary())),
                        join(
                                offers,
                                "",
                                offer -> offer.name() + ") _arguments -s -S \\\n"
                                        + join(offer.flags(), "", Completion::zshLines) + "  '*:file:_files' ;;\n"));
    }

    private static String zshLines(Flag flag) {
        String help = "[" + flag.help().replaceAll("[\\[\\]:\\\\]", "\\\\$0") + "]";
        String value = flag.valueName().matches("FILE|DIR") ? ":path:_files" : ":value: ";
        return join(Stream.of(flag.names().getFirst(), flag.name()).distinct().toList(), "", name -> {
            boolean isLong = name.startsWith("--");
            String spec = switch (flag.takes()) {
                case NOTHING -> name + help;
                case VALUE -> name + (isLong ? "=" : "+") + help + value;
                case OPTIONAL_VALUE -> name + (isLong ? "=-" : "-") + help + ":" + value;
            };
            return "  " + quoted(spec) + " \\\n";
        });
    }

    private static <T> String join(List<T> items, String separator, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(separator));
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
