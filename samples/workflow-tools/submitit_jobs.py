"""Python functions as jobs: python submitit_jobs.py single|array|tasks|failure|cancel|checkpoint"""

import os
import sys
import time

import submitit

executor = submitit.AutoExecutor(folder="logs")


def single():
    job = executor.submit(pow, 2, 20)
    print("result", job.result())
    return job


def array():
    executor.update_parameters(slurm_array_parallelism=2)
    jobs = executor.map_array(pow, range(6), [2] * 6)
    print("last", jobs[-1].state)
    print("results", [job.result() for job in jobs])
    return jobs[-1]


def place():
    here = submitit.JobEnvironment()
    return f"{here.global_rank}/{here.num_tasks} is {here.local_rank} on {here.hostnames[here.node]}"


def tasks():
    executor.update_parameters(nodes=2, tasks_per_node=2)
    job = executor.submit(place)
    print(*job.results(), sep="\n")
    return job


def failure():
    job = executor.submit(divmod, 1, 0)
    print(job.exception())
    return job


def cancel():
    job = executor.submit(time.sleep, 240)
    while job.get_info().get("State") != "RUNNING":
        time.sleep(1)
    job.cancel()
    return job


class SlowSum(submitit.helpers.Checkpointable):
    """Adds a number a second. Before the time limit, submitit saves this object and requeues the job."""

    added, total = 0, 0

    def __call__(self, last):
        while self.added < last:
            time.sleep(1)
            self.added, self.total = self.added + 1, self.total + self.added + 1
        return self.total, os.environ.get("SLURM_RESTART_COUNT", "0")


def checkpoint():
    executor.update_parameters(timeout_min=1, slurm_signal_delay_s=15)
    job = executor.submit(SlowSum(), 65)
    print("total %d, restarts %s" % job.result())
    return job


if __name__ == "__main__":
    examples = {example.__name__: example for example in (single, array, tasks, failure, cancel, checkpoint)}
    print("job", examples[sys.argv[1]]().job_id)
