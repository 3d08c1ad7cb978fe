/**
 * What the agent keeps on its host: keepers' processes, releases' folders and the commands' links.
 * It alone leaves the pod's namespaces, and touches no user's path.
 */
package io.karve.node.agent.host;
