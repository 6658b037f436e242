#!/bin/bash
# Runs vitrine-rank under Slurm, with one rank a GPU. The arguments are those of vitrine-rank:
#
#   sbatch --nodes 4 --ntasks-per-node 4 --gpus-per-node 4 --cpus-per-task 4 vitrine.sbatch snapshot_042
#
# The job's output says what to open on your own machine.

#SBATCH --job-name=vitrine
#SBATCH --output=vitrine-%j.out
#SBATCH --time=1:00:00

set -eu

# Load your site's MPI here, such as: module load openmpi

connection="$PWD/vitrine-$SLURM_JOB_ID.json"
printf 'Once the file is there, open it on your own machine with: vitrine %q\n' "$USER@$SLURM_SUBMIT_HOST:$connection"

# pmix suits Open MPI. For MPICH, submit with SLURM_MPI_TYPE=pmi2.
export SLURM_MPI_TYPE="${SLURM_MPI_TYPE:-pmix}"

# A rank that was killed cannot remove the file.
trap 'rm -f "$connection"' EXIT

# When a rank dies, the others get ten seconds to tell the viewers which.
# Viewers need the file's token, so listening on the cluster's network lets in nobody else.
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --kill-on-bad-exit=0 --wait=10 \
	"${VITRINE_RANK:-vitrine-rank}" --connection "$connection" --listen 0.0.0.0 "$@"
