#!/bin/sh
# Runs a user's job, and ends all its processes once standard input closes, as it does even after kill -9 of bench.
# Takes the job's scratch folder, which it removes, the tenths of a second between SIGTERM and SIGKILL, and the command.
scratch=$1 grace=$2 command=$3
trap '' INT HUP

# The job gets a process group of its own. A process that leaves the group is still known by its environment.
# It stays in the session if it can, since Linux may share the cores out by session, and spinners then do not give way.
(
  trap - HUP
  if command -v perl >/dev/null; then
    set -- perl -e 'setpgrp; exec @ARGV'
  elif command -v setsid >/dev/null; then
    set -- setsid
  else
    set -m --
  fi
  BENCH_JOB=$scratch "$@" sh -c "$command" </dev/null &
  echo $! >"$scratch/pid"
  wait $! 2>/dev/null
  echo $? >"$scratch/status"
) &

marked() {
  grep -lsxzF "BENCH_JOB=$scratch" /proc/[0-9]*/environ | cut -d/ -f3
}

# Each process hears it once, since many take a second SIGTERM as an order to drop everything.
signal() {
  kill -s "$1" -- "-$job"
  for process in $(marked); do
    [ "$(sed 's/.*) //' "/proc/$process/stat" | cut -d' ' -f3)" = "$job" ] || kill -s "$1" "$process"
  done
}

# On Linux a group of nothing but zombies would still take a signal.
alive() {
  [ ! -s "$scratch/status" ] || if [ -d /proc/self ]; then [ -n "$(marked)" ]; else kill -s 0 -- "-$job"; fi
}

# Containers outlive the client that started them. All that Compose made for this job has the folder's name as its project.
remove_containers() {
  project=${scratch##*/}
  filter=label=com.docker.compose.project=$project
  for id in $(docker ps --all --quiet --filter "$filter"); do docker rm --force --volumes "$id"; done
  for id in $(docker network ls --quiet --filter "$filter"); do docker network rm "$id"; done
  for id in $(docker volume ls --quiet --filter "$filter"); do docker volume rm "$id"; done
  for id in $(docker images --format '{{.Repository}}:{{.Tag}}' "${project}[-_]*"); do docker rmi --no-prune "$id"; done
}

exec >/dev/null 2>&1
# A line, in place of the end of the input, gives it a longer grace.
if read -r longer; then grace=$longer; fi
while [ ! -s "$scratch/pid" ] && [ $((grace -= 1)) -gt 0 ]; do sleep 0.1; done
read -r job <"$scratch/pid"
signal TERM
while alive && [ $((grace -= 1)) -gt 0 ]; do sleep 0.1; done
for _ in 1 2 3 4 5; do
  signal KILL
  alive || break
  sleep 0.1
done
[ ! -e "$scratch/docker" ] || remove_containers
rm -rf "$scratch"
