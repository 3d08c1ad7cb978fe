package io.karve.differential;

import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The cases of one command or theme, and the jobs and settings that they share. */
public record CaseFile(String name, String setup, String teardown, List<Case> cases) {
    static final Path FOLDER = Layout.checkout().resolve("e2e/cases");
    private static final String SUFFIX = ".cases";

    public static List<CaseFile> all() throws IOException {
        var all = new ArrayList<CaseFile>();
        try (Stream<Path> files = Files.list(FOLDER)) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                if (name.endsWith(SUFFIX)) {
                    all.add(parse(name.replace(SUFFIX, ""), Files.readString(file)));
                }
            }
        }
        return all;
    }

    static CaseFile parse(String name, String text) {
        List<String> sections = List.of(("\n" + text).split("\n=== ", -1));
        List<String> commonMarks = marksOf(sections.getFirst());
        var scripts = new HashMap<String, String>();
        var cases = new ArrayList<Case>();
        for (String section : sections.subList(1, sections.size())) {
            String[] titleAndScript = (section.split("\n--- ", 2)[0] + "\n").split("\n", 2);
            String title = titleAndScript[0].strip();
            String script = titleAndScript[1].strip();
            if (scripts.put(title, script) != null || script.isEmpty()) {
                throw new IllegalArgumentException(name + ": '" + title + "' is empty, or is there twice");
            }
            if (!title.equals("setup") && !title.equals("teardown")) {
                cases.add(marked(
                        title,
                        script,
                        Stream.concat(commonMarks.stream(), marksOf(section).stream())
                                .toList()));
            }
        }
        return new CaseFile(name, scripts.getOrDefault("setup", ""), scripts.getOrDefault("teardown", ""), cases);
    }

    private static List<String> marksOf(String section) {
        return Stream.of(section.split("\n--- ", -1)).skip(1).toList();
    }

    private static Case marked(String name, String script, List<String> marks) {
        Optional<String> says = Optional.empty();
        Optional<Case.Difference> difference = Optional.empty();
        var masks = new ArrayList<String>();
        boolean slow = false;
        for (String mark : marks) {
            String[] lineAndRest = (mark + "\n").split("\n", 2);
            String[] wordAndText = (lineAndRest[0] + " ").split(" ", 2);
            String text = wordAndText[1].strip();
            switch (wordAndText[0]) {
                case "says" -> says = Optional.of(text);
                case "mask" -> masks.add(text);
                case "slow" -> slow = true;
                case "differs" ->
                    difference = Optional.of(new Case.Difference(text, lineAndRest[1].replaceFirst("\n+\\z", "")));
                default -> throw new IllegalArgumentException(name + ": there is no mark '" + wordAndText[0] + "'");
            }
        }
        return new Case(name, script, says, masks, slow, difference);
    }

    public CaseFile only(Predicate<Case> wanted) {
        return new CaseFile(name, setup, teardown, cases.stream().filter(wanted).toList());
    }
}
