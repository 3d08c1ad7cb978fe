package io.karve.e2e.manual;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever points into the checkout, from a page or from the code, leads somewhere. */
class LinksTest {
    private static final Path ROOT = Layout.checkout();
    private static final Path CONTENTS = ROOT.resolve("docs/README.md");
    private static final Pattern NO_SOURCE = Pattern.compile("target|node_modules|\\.(?!github$).*");
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern CODE = Pattern.compile("`[^`\n]*`");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
    private static final Pattern PAGE_BY_PATH = Pattern.compile("(docs/(?<!\\w/?docs/)[\\w/-]+\\.\\w+(#[\\w-]+)?)");

    @Test
    void everyRelativeLinkLeadsToAFileAndAHeadingThatExist() throws IOException {
        var broken = new ArrayList<String>();
        for (Path page : pagesIn(ROOT)) {
            for (String link : linksOn(page)) {
                if (!leadsSomewhere(page, link)) {
                    broken.add(ROOT.relativize(page) + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatTheSourcesNameExists() throws IOException {
        var named = new ArrayList<String>();
        var missing = new ArrayList<String>();
        for (Path source : sourcesIn(ROOT)) {
            for (String path : all(PAGE_BY_PATH, Files.readString(source, ISO_8859_1))) {
                named.add(path);
                if (!leadsSomewhere(ROOT.resolve("README.md"), path)) {
                    missing.add(ROOT.relativize(source) + ": " + path);
                }
            }
        }
        assertThat(named).contains("docs/reference/options.md");
        assertThat(missing).isEmpty();
    }

    @Test
    void theContentsListEveryPage() throws IOException {
        List<Path> listed = linksOn(CONTENTS).stream()
                .map(link -> CONTENTS.resolveSibling(link).normalize())
                .toList();
        assertThat(pagesIn(CONTENTS.getParent()))
                .filteredOn(page -> !listed.contains(page))
                .containsExactly(CONTENTS);
    }

    private static List<String> linksOn(Path page) throws IOException {
        return all(RELATIVE_LINK, CODE.matcher(prose(page)).replaceAll(""));
    }

    private static boolean leadsSomewhere(Path from, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchorsOf(target).contains(parts[1]));
    }

    /** As GitHub makes them, which numbers a heading that comes again. */
    private static Set<String> anchorsOf(Path page) throws IOException {
        var anchors = new HashSet<String>();
        for (String heading : all(HEADING, prose(page))) {
            String plain =
                    heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
            String anchor = plain;
            for (int repeat = 1; !anchors.add(anchor); repeat++) {
                anchor = plain + "-" + repeat;
            }
        }
        return anchors;
    }

    private static String prose(Path page) throws IOException {
        return FENCED.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<String> all(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(found -> found.group(1)).toList();
    }

    private static List<Path> pagesIn(Path folder) throws IOException {
        return sourcesIn(folder).stream()
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
    }

    private static List<Path> sourcesIn(Path folder) throws IOException {
        var files = new ArrayList<Path>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                if (!NO_SOURCE.matcher(entry.getFileName().toString()).matches()) {
                    files.addAll(Files.isDirectory(entry) ? sourcesIn(entry) : List.of(entry));
                }
            }
        }
        return files;
    }
}
