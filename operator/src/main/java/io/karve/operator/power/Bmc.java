package io.karve.operator.power;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One host's power, as its BMC's ComputerSystem has it. */
record Bmc(RedfishService service) {
    /** Each with the values of ResetType that bring it about, the best first. */
    enum Reset {
        ON("On ForceOn PushPowerButton"),
        RESUME("Resume"),
        SHUT_DOWN("GracefulShutdown PushPowerButton ForceOff"),
        FORCE_OFF("ForceOff");

        private final String types;

        Reset(String types) {
            this.types = types;
        }
    }

    /** A ComputerSystem as it was read. It may be neither on nor off, but on its way. */
    record Machine(JsonNode json) {
        boolean isOn() {
            return json.path("PowerState").asText().equals("On");
        }

        boolean isPaused() {
            return json.path("PowerState").asText().equals("Paused");
        }

        boolean isOff() {
            return json.path("PowerState").asText().equals("Off");
        }
    }

    String address() {
        return service.address();
    }

    Machine read() throws SwitchException, InterruptedException {
        String path = service.base().getPath();
        if (path.matches("/?|/redfish(/v1(/Systems)?)?/?")) {
            JsonNode systems = service.get("/redfish/v1/Systems");
            // The members may come a page at a time.
            int count = systems.path("Members@odata.count")
                    .asInt(systems.path("Members").size());
            if (count != 1) {
                throw new SwitchException("its BMC has " + count + " systems; give the URL of one as the Node's bmc");
            }
            path = systems.at("/Members/0/@odata.id").asText();
        }
        JsonNode system = service.get(path);
        if (!system.hasNonNull("PowerState")) {
            throw new SwitchException("its BMC gives no PowerState; check that " + address() + " is a Redfish system");
        }
        return new Machine(system);
    }

    boolean isReadable() throws InterruptedException {
        try {
            var _ = read();
            return true;
        } catch (SwitchException _) {
            return false;
        }
    }

    void reset(Machine machine, Reset reset) throws SwitchException, InterruptedException {
        JsonNode action = machine.json().path("Actions").path("#ComputerSystem.Reset");
        List<String> allowed =
                allowedBy(action).valueStream().map(JsonNode::asText).toList();
        String type = Stream.of(reset.types.split(" "))
                .filter(one -> action.has("target") && (allowed.isEmpty() || allowed.contains(one)))
                .findFirst()
                .orElseThrow(() -> new SwitchException("its BMC offers none of the resets " + reset.types));
        service.post(action.path("target").asText(), Map.of("ResetType", type));
    }

    /** A service lists them in the action, or in a resource of their own, or nowhere. */
    private JsonNode allowedBy(JsonNode action) throws SwitchException, InterruptedException {
        JsonNode listed = action.path("ResetType@Redfish.AllowableValues");
        if (!listed.isEmpty() || !action.hasNonNull("@Redfish.ActionInfo")) {
            return listed;
        }
        return service.get(action.path("@Redfish.ActionInfo").asText())
                .path("Parameters")
                .valueStream()
                .filter(parameter -> parameter.path("Name").asText().equals("ResetType"))
                .map(parameter -> parameter.path("AllowableValues"))
                .findFirst()
                .orElse(listed);
    }
}
