#!/usr/bin/env bash
# A survey as a Slurm job array, one shard to a task. The arguments go to `sprague survey`:
#
#   job=$(sbatch --parsable --array=1-8 scripts/survey-slurm.sh '0.???' --limit 2^24 --out all)
#   sbatch --dependency="afterany:$job" --wrap 'sprague survey --merge --out all'
#
# The merge waits for any end of the tasks, since one bad game makes its task fail. It refuses by
# itself if a shard is missing or unfinished.
#
# Shortly before its time limit, a task saves its work and puts itself back in the queue.
# SPRAGUE names the program. SHARDS is the number of shards, if the array holds only some of them.
#
#SBATCH --job-name=sprague-survey
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

shard="${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}/${SHARDS:-$SLURM_ARRAY_TASK_MAX}"
echo "shard $shard, start $((${SLURM_RESTART_COUNT:-0} + 1))"

# In the background, because bash runs no trap while it waits for a command in the foreground.
"${SPRAGUE:-sprague}" survey "$@" --shard "$shard" --threads "${SLURM_CPUS_PER_TASK:-1}" &
survey=$!

signalled=
trap 'signalled=time-limit; kill -TERM "$survey" || true' USR1
trap 'signalled=cancelled; kill -TERM "$survey" || true' TERM

status=0
wait "$survey" || status=$?
if [[ $signalled ]]; then
    # The signal cut the first wait short.
    status=0
    wait "$survey" || status=$?
fi
if [[ $signalled == time-limit && $status != 0 ]]; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
