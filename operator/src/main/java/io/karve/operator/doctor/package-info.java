/**
 * Finds what an admin should mend in the cluster and on its hosts, for karve doctor.
 * Reads the site on the loop, and asks agents; changes nothing.
 */
package io.karve.operator.doctor;
