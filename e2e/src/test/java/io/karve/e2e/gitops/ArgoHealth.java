package io.karve.e2e.gitops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.karve.e2e.Shell;
import io.karve.lab.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.luaj.vm2.Globals;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.lib.jse.JsePlatform;

/** Runs the sample's health check on a resource, with no more of Lua's libraries than Argo CD opens. */
final class ArgoHealth {
    static final Path FOLDER = Layout.checkout().resolve("samples/argocd");

    private ArgoHealth() {}

    /** As {@code Degraded: why}, for what {@code kubectl WORDS} gives. */
    static String of(Shell sh, String words) {
        try {
            Globals lua = JsePlatform.standardGlobals();
            List.of("string", "math", "io", "os").forEach(library -> lua.set(library, LuaValue.NIL));
            lua.set("obj", value(new ObjectMapper().readTree(sh.out("kubectl " + words + " -o json"))));
            LuaValue health =
                    lua.load(Files.readString(FOLDER.resolve("health.lua"))).call();
            return health.get("status").checkjstring() + ": "
                    + health.get("message").checkjstring();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void await(Shell sh, String resource, String beginning) {
        Shell.await(
                resource + " to be " + beginning,
                () -> of(sh, "get " + resource),
                health -> health.startsWith(beginning));
    }

    private static LuaValue value(JsonNode json) {
        if (json.isValueNode()) {
            return json.isNumber()
                    ? LuaValue.valueOf(json.asDouble())
                    : json.isBoolean() ? LuaValue.valueOf(json.asBoolean()) : LuaValue.valueOf(json.asText());
        }
        var table = new LuaTable();
        if (json.isArray()) {
            json.forEach(item -> table.set(table.length() + 1, value(item)));
        }
        json.properties().forEach(field -> table.set(field.getKey(), value(field.getValue())));
        return table;
    }
}
