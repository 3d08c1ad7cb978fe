package io.karve.crds.reservation;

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
@Kind("Reservation")
@Singular("reservation")
@Plural("reservations")
@ShortNames("kresv")
@Categories(KarveApi.CATEGORY)
@JsonClassDescription("Whole nodes that are set aside for a time, for some people's jobs or for maintenance.")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "Start", jsonPath = ".status.start")
@AdditionalPrinterColumn(name = "End", jsonPath = ".status.end")
@AdditionalPrinterColumn(name = "Repeat", jsonPath = ".spec.repeat")
@AdditionalPrinterColumn(name = "Node-List", jsonPath = ".status.nodes")
public final class KarveReservation extends KarveResource<ReservationSpec, ReservationStatus> {}
