"""Parsl workers add up 1 to 1,000,000: python parsl_sum.py slurm|pbspro|torque|lsf|sge ADDRESS

The workers reach this machine at ADDRESS.
"""

import os
import sys
import time

import parsl
from parsl.executors import HighThroughputExecutor
from parsl.launchers import SingleNodeLauncher, SrunLauncher
from parsl.providers import GridEngineProvider, LSFProvider, PBSProProvider, SlurmProvider, TorqueProvider

PROVIDERS = {
    "slurm": (SlurmProvider, {"nodes_per_block": 2, "launcher": SrunLauncher()}),
    "pbspro": (PBSProProvider, {}),
    "torque": (TorqueProvider, {"launcher": SingleNodeLauncher()}),
    "lsf": (LSFProvider, {"bsub_redirection": True}),
    "sge": (GridEngineProvider, {}),
}


@parsl.python_app
def part(first):
    import os
    import time

    time.sleep(0.5)  # Stands for longer work
    return sum(range(first, 1_000_001, 10)), os.environ["SLURMD_NODENAME"]


def main(kind, address):
    provider_class, settings = PROVIDERS[kind]
    provider = provider_class(
        init_blocks=1,
        max_blocks=1,
        walltime="00:10:00",
        worker_init=f"export PATH={os.path.dirname(sys.executable)}:$PATH",
        **settings,
    )
    executor = HighThroughputExecutor(address=address, max_workers_per_node=1, provider=provider)
    with parsl.load(parsl.Config(executors=[executor], usage_tracking=0)):
        while len(executor.connected_managers()) < provider.nodes_per_block:
            time.sleep(0.5)
        sums, nodes = zip(*[future.result() for future in [part(first) for first in range(1, 11)]])
        print("sum", sum(sums))
        print("nodes", *sorted(set(nodes)))
        print("job", *[status.state.name for status in provider.status(list(provider.resources))])


if __name__ == "__main__":
    main(*sys.argv[1:])
