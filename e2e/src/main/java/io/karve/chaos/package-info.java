/**
 * The fault campaign: a mixed workload on an isolated lab whose processes, network and disks are made to fail.
 * It uses the lab, and reaches Karve only through its commands.
 */
package io.karve.chaos;
