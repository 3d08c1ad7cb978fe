package io.karve.cli.smap;

import io.karve.core.job.Phase;
import io.karve.protocol.overview.NodeTile;
import io.karve.protocol.overview.Stock;
import io.karve.protocol.step.Window;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/** What is shown of a cluster, and how keys change that. */
final class Screen {
    private static final String KEYS = "q quit  Tab view  Up/Down scroll  p partition  m mine";

    private enum View {
        BOTH,
        NODES,
        QUEUE
    }

    private final List<String> named;
    private final List<String> me;
    private final ZoneId zone;
    private String partition;
    private boolean onlyMine;
    private View view = View.BOTH;
    private int firstJob;
    private int firstNodeLine;
    /** Of the part that scrolls, as it was last laid out. */
    private int page = 1;

    /** The users are those whose jobs are shown at first, and the caller. An empty list stands for all. */
    Screen(String partition, List<String> named, List<String> me, boolean onlyMine, ZoneId zone) {
        this.partition = partition;
        this.named = named;
        this.me = me;
        this.onlyMine = onlyMine;
        this.zone = zone;
    }

    Snapshot.Question question() {
        return new Snapshot.Question(partition, onlyMine ? me : named, firstJob);
    }

    void press(Key key, Snapshot cluster) {
        switch (key) {
            case VIEW -> view = view == View.BOTH ? View.NODES : view == View.NODES ? View.QUEUE : View.BOTH;
            case UP -> scroll(-1);
            case DOWN -> scroll(1);
            case PAGE_UP -> scroll(-page);
            case PAGE_DOWN -> scroll(page);
            case HOME -> scroll(Integer.MIN_VALUE);
            case MINE -> {
                onlyMine = !onlyMine;
                firstJob = 0;
            }
            case PARTITION -> {
                List<String> all = cluster.map().partitions();
                int next = all.indexOf(partition) + 1;
                partition = next < all.size() ? all.get(next) : "";
                firstJob = 0;
            }
            case QUIT -> {}
        }
    }

    private void scroll(int lines) {
        if (view == View.NODES) {
            firstNodeLine = Math.max(0, firstNodeLine + lines);
        } else {
            firstJob = Math.max(0, firstJob + lines);
        }
    }

    /** A line for each of the window's rows, the last of which has the trouble if there is one. Scrolling ends with the lists. */
    List<Line> layOut(Snapshot cluster, Window window, String trouble) {
        var lines = new ArrayList<>(summary(cluster, window.columns()));
        int rows = Math.max(2, window.rows() - 1 - lines.size());
        int jobs = cluster.queue().lines();
        String place = "";
        if (view != View.QUEUE) {
            int room = view == View.NODES ? rows : rows - Math.min(jobs + 1, Math.max(1, rows / 4));
            // Tiles with names take no more than half of a screen that has jobs to show.
            List<Line> nodes = new NodeChart(cluster, window.columns())
                    .lines(view == View.NODES ? rows : Math.max(rows / 2, rows - jobs - 1));
            firstNodeLine = view == View.NODES ? Math.clamp(nodes.size() - room, 0, firstNodeLine) : 0;
            nodes.stream().skip(firstNodeLine).limit(room).forEach(lines::add);
            if (nodes.size() > room) {
                place = "  map " + range(firstNodeLine, room, nodes.size());
            }
            page = room;
            rows -= Math.min(room, nodes.size());
        }
        if (view != View.NODES) {
            page = Math.clamp(rows - 1, 1, Math.max(1, cluster.queue().jobs().size()));
            List<Line> queue = new QueueChart(cluster, window.columns()).lines(rows);
            lines.addAll(queue);
            firstJob = Math.clamp(jobs - Math.max(1, rows - 1), 0, firstJob);
            if (jobs >= queue.size()) {
                place += "  jobs " + range(cluster.question().firstJob(), queue.size() - 1, jobs);
            }
        }
        while (lines.size() < window.rows()) {
            lines.add(new Line());
        }
        var shown = new ArrayList<>(lines.subList(0, window.rows() - 1));
        shown.add(trouble.isEmpty() ? footer(place.strip(), window.columns()) : Line.of(Ink.RED, trouble));
        return shown;
    }

    private static Line footer(String place, int columns) {
        String keys = KEYS.substring(0, Math.clamp(columns - place.length() - 2, 0, KEYS.length()));
        return Line.of(Ink.REVERSE, keys)
                .padTo(columns - place.length(), Ink.REVERSE)
                .add(Ink.REVERSE, place);
    }

    private static String range(int first, int count, int total) {
        return (first + 1) + "-" + (first + count) + "/" + total;
    }

    /** All the nodes and one page of jobs, for a file or a pipe. */
    List<Line> whole(Snapshot cluster, int columns, int rows) {
        var lines = new ArrayList<>(summary(cluster, columns));
        lines.addAll(new NodeChart(cluster, columns).lines(rows));
        lines.addAll(new QueueChart(cluster, columns).lines(Integer.MAX_VALUE));
        int more = cluster.queue().lines() - cluster.queue().jobs().size();
        if (more > 0) {
            lines.add(Line.of(Ink.PLAIN, "and " + more + " more, which squeue lists"));
        }
        return lines;
    }

    private List<Line> summary(Snapshot cluster, int columns) {
        List<NodeTile> nodes = cluster.nodes();
        Stock offered = nodes.stream().map(NodeTile::offered).reduce(Stock.NONE, Stock::plus);
        Stock held = nodes.stream().map(NodeTile::allocated).reduce(Stock.NONE, Stock::plus);
        Snapshot.Question asked = cluster.question();
        var phases = cluster.queue().phases();
        String whose = asked.users().isEmpty()
                ? "jobs"
                : asked.users().equals(me) ? "my jobs" : "jobs of " + String.join(",", asked.users());
        var facts = new ArrayList<Line>();
        facts.add(Line.of(
                Ink.BOLD, cluster.cluster() + (asked.partition().isEmpty() ? "" : ", partition " + asked.partition())));
        facts.add(Line.of(
                Ink.PLAIN,
                DateTimeFormatter.ofPattern("HH:mm:ss")
                        .format(cluster.queue().now().atZone(zone))));
        facts.add(fact("nodes", Integer.toString(nodes.size())));
        facts.add(fact("cores", held.cores() + "/" + offered.cores()));
        facts.add(fact("memory", 100 * held.megabytes() / Math.max(1, offered.megabytes()) + "%"));
        if (offered.gpus() > 0) {
            facts.add(fact("GPUs", held.gpus() + "/" + offered.gpus()));
        }
        facts.add(fact(
                whose,
                phases.getOrDefault(Phase.RUNNING, 0L) + " running, " + phases.getOrDefault(Phase.PENDING, 0L)
                        + " waiting"));
        return Line.flow(facts, columns);
    }

    private static Line fact(String name, String value) {
        return Line.of(Ink.PLAIN, name + " ").add(Ink.BOLD, value);
    }
}
