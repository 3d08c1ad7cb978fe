/**
 * LSF's commands, which translate onto the gateway's calls and lay out its views.
 * They reach the machine only through their caller.
 */
package io.karve.cli.lsf;
