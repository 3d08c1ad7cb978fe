#!/bin/bash
# Four ranks on two nodes train lightning_fit.py. With Lightning's python on PATH, in this folder: sbatch lightning.sh
#SBATCH --job-name=lightning
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=10
#SBATCH --signal=SIGUSR1@90

srun python -u lightning_fit.py
