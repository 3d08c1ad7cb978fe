package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.AdditionalSelectableField;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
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
@Kind("Job")
@Singular("job")
@Plural("jobs")
@ShortNames({"kjob", "kjobs"})
@Categories(KarveApi.CATEGORY)
@JsonClassDescription(
        "A batch job: a script that runs on the hosts as a Unix user, once its cores, memory and GPUs are free. Deleting a Job cancels it.")
@ValidationRule(value = "has(self.spec)", message = "a Job needs a spec; the smallest is spec: {script: hostname}")
@AdditionalPrinterColumn(name = "JobID", jsonPath = ".status.jobId", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Partition", jsonPath = ".status.partition")
@AdditionalPrinterColumn(name = "User", jsonPath = ".status.owner.name")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(name = "Exit", jsonPath = ".status.exitCode", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".status.start.nodeList", priority = 1)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
@AdditionalSelectableField(jsonPath = ".status.jobId")
@AdditionalSelectableField(jsonPath = ".status.phase")
public final class KarveJob extends KarveResource<JobSpec, KarveJobStatus> implements Namespaced {}
