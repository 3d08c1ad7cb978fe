package io.karve.crds.cluster;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.ValidationRule;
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
@Kind("Cluster")
@Singular("cluster")
@Plural("clusters")
@ShortNames("kcluster")
@Categories(KarveApi.CATEGORY)
@JsonClassDescription(
        "Who may run jobs as whom, who the admins are, and the site's settings. There is one, named karve.")
@ValidationRule(
        value = "self.metadata.name == '" + KarveCluster.NAME + "'",
        message = "there is one Cluster, and its metadata.name must be karve; the name that users see is spec.name")
@AdditionalPrinterColumn(name = "Cluster-Name", jsonPath = ".spec.name")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class KarveCluster extends KarveResource<ClusterSpec, ClusterStatus> {
    public static final String NAME = "karve";

    @Override
    protected ClusterSpec fallback() {
        return ClusterSpec.DEFAULT;
    }
}
