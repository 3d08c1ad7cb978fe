#!/bin/bash
# A leader with a GPU and four workers on two other nodes, as one MPI program: sbatch heterogeneous.sh [openmpi | mpich]
#SBATCH --job-name=coupled --time=5
#SBATCH --ntasks=1 --cpus-per-task=4 --gpus=1
#SBATCH hetjob
#SBATCH --nodes=2 --ntasks=4

set -e
case ${1:-openmpi} in
openmpi) compile=mpicc.openmpi ;;
mpich) compile=mpicc.mpich ;;
*) echo "the argument is openmpi or mpich" >&2 && exit 2 ;;
esac

# The working folder is shared between the nodes.
program=$PWD/coupled-$SLURM_JOB_ID
trap 'rm -f "$program"' EXIT
$compile -x c -o "$program" - <<'SOURCE'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const char *variable(const char *name, const char *otherwise) {
    return getenv(name) ? getenv(name) : otherwise;
}

int main(int argc, char **argv) {
    int rank, size, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("rank %d of %d, %s: CPUs %s, GPUs %s, sum %d\n", rank, size, argv[1],
           variable("SLURM_CPUS_PER_TASK", "1"), variable("SLURM_GPUS_ON_NODE", "0"), sum);
    MPI_Finalize();
}
SOURCE

srun "$program" leader : "$program" worker
