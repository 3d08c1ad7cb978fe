package io.karve.crds.cron;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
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
@Kind("CronJob")
@Singular("cronjob")
@Plural("cronjobs")
@ShortNames("kcron")
@Categories(KarveApi.CATEGORY)
@JsonClassDescription("Makes a Job at each tick of a schedule. Deleting a CronJob deletes those Jobs.")
@ValidationRule(
        value = "self.metadata.name.size() <= 63",
        message = "a CronJob's name has at most 63 characters, since its Jobs have it as a label")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".spec.schedule")
@AdditionalPrinterColumn(name = "Zone", jsonPath = ".spec.timeZone")
@AdditionalPrinterColumn(name = "Suspend", jsonPath = ".spec.suspend", type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(name = "Active", jsonPath = ".status.active", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Last", jsonPath = ".status.lastScheduleTime")
@AdditionalPrinterColumn(name = "Next", jsonPath = ".status.nextScheduleTime")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
public final class KarveCronJob extends KarveResource<CronJobSpec, CronJobStatus> implements Namespaced {}
