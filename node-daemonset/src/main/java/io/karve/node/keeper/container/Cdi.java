package io.karve.node.keeper.container;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** What the host's Container Device Interface files add to a container for a job's GPUs. */
record Cdi(List<JsonNode> edits) {
    static final Cdi NONE = new Cdi(List.of());

    /** Takes each GPU that has no device file which the job is denied. A later folder's file for a kind wins. */
    static Cdi ofGpus(List<Path> folders, List<String> denied) throws IOException {
        var kinds = new LinkedHashMap<String, JsonNode>();
        for (Path file : filesIn(folders)) {
            try {
                ObjectMapper reader = file.toString().endsWith(".json") ? new ObjectMapper() : new YAMLMapper();
                JsonNode spec = reader.readTree(file.toFile());
                kinds.put(spec.path("kind").asText(), spec);
            } catch (IOException e) {
                System.getLogger(Cdi.class.getName()).log(Level.WARNING, "skipping " + file + ": " + e.getMessage());
            }
        }
        var edits = new ArrayList<JsonNode>();
        kinds.forEach((kind, spec) -> {
            List<JsonNode> given = spec.path("devices")
                    .valueStream()
                    .map(device -> device.path("containerEdits"))
                    .filter(device ->
                            files(device).findAny().isPresent() && files(device).noneMatch(denied::contains))
                    .toList();
            if (kind.endsWith("/gpu") && !given.isEmpty()) {
                edits.add(spec.path("containerEdits"));
                edits.addAll(given);
            }
        });
        if (edits.isEmpty()) {
            throw new IOException("no CDI file in " + folders
                    + " describes the job's GPUs; an admin can write one, as with nvidia-ctk cdi generate");
        }
        return new Cdi(edits);
    }

    private static List<Path> filesIn(List<Path> folders) throws IOException {
        var all = new ArrayList<Path>();
        for (Path folder : folders) {
            try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
                files.filter(file -> file.toString().matches(".*\\.(json|yaml)"))
                        .sorted()
                        .forEach(all::add);
            }
        }
        return all;
    }

    private static Stream<String> files(JsonNode edit) {
        return edit.path("deviceNodes")
                .valueStream()
                .map(node ->
                        node.path(node.has("hostPath") ? "hostPath" : "path").asText());
    }

    /** Such as env, mounts or hooks. The same GPU is often there under several names. */
    List<JsonNode> all(String kind) {
        return edits.stream()
                .flatMap(edit -> edit.path(kind).valueStream())
                .distinct()
                .toList();
    }
}
