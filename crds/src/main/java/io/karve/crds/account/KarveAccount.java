package io.karve.crds.account;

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
@Kind("Account")
@Singular("account")
@Plural("accounts")
@ShortNames("kacct")
@Categories(KarveApi.CATEGORY)
@JsonClassDescription("A group of users that jobs are charged to, with a share of the machine and limits.")
@AdditionalPrinterColumn(name = "Parent", jsonPath = ".spec.parent")
@AdditionalPrinterColumn(name = "Shares", jsonPath = ".spec.shares", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class KarveAccount extends KarveResource<AccountSpec, PolicyStatus> {}
