package io.karve.crds.node;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;
import io.karve.crds.KarveApi;
import io.karve.crds.KarveResource;

@Group(KarveApi.GROUP)
@Version(KarveApi.VERSION)
@Kind("Node")
@Singular("node")
@Plural("nodes")
@ShortNames({"knode", "knodes"})
@Categories(KarveApi.CATEGORY)
@JsonClassDescription(
        "A host that runs Karve's agent, named like its Kubernetes node. The operator creates it when the agent first registers, unless an admin already has.")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(
        name = "Cores",
        jsonPath = ".status.hardware.coreCount",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Memory-MB",
        jsonPath = ".status.hardware.memoryMegabytes",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "GPUs",
        jsonPath = ".status.hardware.gpuCount",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
        name = "Compute",
        jsonPath = ".status.compute",
        type = AdditionalPrinterColumn.Type.BOOLEAN,
        priority = 1)
@AdditionalPrinterColumn(
        name = "Login",
        jsonPath = ".status.login",
        type = AdditionalPrinterColumn.Type.BOOLEAN,
        priority = 1)
@AdditionalPrinterColumn(name = "Features", jsonPath = ".spec.features", priority = 1)
@AdditionalPrinterColumn(name = "Address", jsonPath = ".status.address", priority = 1)
public final class KarveNode extends KarveResource<NodeSpec, NodeStatus> {
    @Override
    protected NodeSpec fallback() {
        return NodeSpec.DEFAULT;
    }
}
