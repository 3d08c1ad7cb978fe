/**
 * What the keeper writes down about each attempt, so that its successor can carry on.
 * Touches its own folder, the kernel's call to set room aside, the protocol's codec and plain data.
 */
package io.karve.node.keeper.journal;
