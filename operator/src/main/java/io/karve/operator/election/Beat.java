package io.karve.operator.election;

/** How often one Lease has been renewed, by all of its holders. Only a restore of etcd takes that back. */
public record Beat(String lease, long count) {
    /** Another Lease's count says nothing, since an admin may have deleted it. */
    public boolean isAfter(Beat other) {
        return lease.equals(other.lease) && count > other.count;
    }
}
