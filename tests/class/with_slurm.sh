#!/usr/bin/env bash
# with_slurm.sh COMMAND...: runs the command beside a one-node Slurm cluster of its own, made of
# Debian's slurmctld, slurmd and munge. It needs root, listens only on the loopback address, keeps
# its files in a temporary folder, and stops its daemons at the end. Exits 77 where it cannot start.
set -u
PATH=$PATH:/usr/sbin

cannot() {
    echo "$1" >&2
    exit 77
}

[ "$(id -u)" = 0 ] || cannot "Slurm's daemons need root"
for program in slurmctld slurmd munged sbatch; do
    command -v $program >/dev/null || cannot "$program is not installed"
done

# Slurm listens on the address of the machine's name, so that name must be the loopback's.
if [ "$(hostname)" != localhost ]; then
    unshare --uts true 2>/dev/null || cannot "the host name cannot be changed for the cluster"
    exec unshare --uts bash -c 'hostname localhost && exec "$@"' bash "$0" "$@"
fi

home=$(mktemp -d)
daemons=()
stop() {
    timeout 10 scancel --user=root 2>/dev/null
    for _ in {1..50}; do
        [ -z "$(timeout 2 squeue --noheader 2>/dev/null)" ] && break
        sleep 0.2
    done
    kill "${daemons[@]}" 2>/dev/null
    wait
    rm -rf "$home"
}
trap stop EXIT

port=$((20000 + $$ % 5000 * 2))
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket
SlurmUser=root
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:1
PartitionName=main Nodes=localhost Default=YES
PartitionName=gpu Nodes=localhost
CONF
# Slurm hands out this stand-in as it would a card.
touch "$home/gpu0"
echo "Name=gpu File=$home/gpu0" >"$home/gres.conf"

munged --foreground --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --pid-file="$home/munged.pid" --seed-file="$home/munged.seed" >"$home/log" 2>&1 &
daemons+=($!)
for _ in {1..100}; do
    [ -S "$home/munge.socket" ] || sleep 0.1
done
slurmctld -D >>"$home/log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >>"$home/log" 2>&1 &
daemons+=($!)

until [ "$(sinfo --noheader --partition=main --format=%t 2>/dev/null)" = idle ]; do
    ((SECONDS < 60)) || cannot "Slurm did not start: $(tail -n 5 "$home/log")"
    sleep 0.2
done
"$@"
