#!/usr/bin/env bash
# with_slurm.sh COMMAND...: runs the command beside a one-node Slurm cluster of its own, made of
# Debian's slurmctld, slurmd and munge. It needs root, and exits 77 where it cannot start.
#
# slurmd runs as root, signals processes and looks for cgroups. So all of this runs in namespaces
# of its own, where it sees no other process, network or cgroup, and which end when it does.
set -u
PATH=$PATH:/usr/sbin

cannot() {
    echo "$1" >&2
    exit 77
}

[ "$(id -u)" = 0 ] || cannot "Slurm's daemons need root"
for program in slurmctld slurmd munged sbatch ip; do
    command -v $program >/dev/null || cannot "$program is not installed"
done

if [ $$ != 1 ]; then
    apart=(unshare --pid --kill-child --mount-proc --net --uts --ipc)
    "${apart[@]}" true 2>/dev/null || cannot "namespaces are not allowed here"
    home=$(mktemp -d)
    trap 'rm -rf "$home"' EXIT
    SLURM_HOME=$home setpriv --pdeathsig KILL "${apart[@]}" bash "$0" "$@"
    exit
fi

home=${SLURM_HOME:?}
# Slurm looks names up in a way that fails on a machine whose only address is 127.0.0.1.
hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo &&
    mount -t tmpfs none /sys/fs/cgroup ||
    cannot "the cluster's namespaces could not be set up"
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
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
echo CgroupPlugin=cgroup/v1 >"$home/cgroup.conf" # which, unlike v2, does nothing until it is used
# Slurm hands out this stand-in as it would a card.
touch "$home/gpu0"
echo "Name=gpu File=$home/gpu0" >"$home/gres.conf"

munged --foreground --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --pid-file="$home/munged.pid" --seed-file="$home/munged.seed" >"$home/log" 2>&1 &
for _ in {1..100}; do
    [ -S "$home/munge.socket" ] || sleep 0.1
done
slurmctld -D >>"$home/log" 2>&1 &
slurmd -D -N localhost >>"$home/log" 2>&1 &

until [ "$(sinfo --noheader --partition=main --format=%t 2>/dev/null)" = idle ]; do
    ((SECONDS < 60)) || cannot "Slurm did not start: $(tail -n 5 "$home/log")"
    sleep 0.2
done
"$@"
exit # Not exec: this shell is the namespace's init, and collects its orphans.
