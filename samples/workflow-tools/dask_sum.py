"""Dask workers in two jobs add up 1 to 1,000,000: python dask_sum.py slurm|pbs|lsf|sge INTERFACE"""

import os
import sys

from dask.distributed import Client
from dask_jobqueue import LSFCluster, PBSCluster, SGECluster, SLURMCluster

CLUSTERS = {
    "slurm": (SLURMCluster, {"walltime": "00:20:00"}),
    "pbs": (PBSCluster, {"walltime": "00:20:00"}),
    "lsf": (LSFCluster, {"walltime": "00:20"}),
    # Dask leaves it to the user to ask Grid Engine for cores, and for memory, which is per core.
    "sge": (
        SGECluster,
        {"walltime": "00:20:00", "resource_spec": "h_vmem=1G", "job_extra_directives": ["-pe smp 2"]},
    ),
}


def part(first):
    return sum(range(first, 1_000_001, 100))


def job_id():
    names = ("PBS_JOBID", "LSB_JOBID", "JOB_ID", "SLURM_JOB_ID")
    return next(os.environ[name] for name in names if name in os.environ)


def main(kind, interface):
    cluster_class, settings = CLUSTERS[kind]
    with cluster_class(
        cores=2,
        processes=1,
        memory="2GiB",
        interface=interface,
        log_directory="logs",
        scheduler_options={"dashboard_address": "127.0.0.1:0"},
        worker_extra_args=["--dashboard-address", "127.0.0.1:0"],
        **settings,
    ) as cluster:
        cluster.scale(jobs=2)
        with Client(cluster) as client:
            client.wait_for_workers(2, timeout=180)
            print("sum", client.submit(sum, client.map(part, range(1, 101))).result())
            print("jobs", *sorted(client.run(job_id).values()))


if __name__ == "__main__":
    main(*sys.argv[1:])
