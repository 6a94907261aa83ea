#!/usr/bin/env bash
# two_hosts.sh BUILD: runs four ranks in two network namespaces, joined by a virtual cable, and checks
# that they give the bytes of four ranks on one host. It is skipped where namespaces cannot be made.
set -euo pipefail

readonly goku=$1/goku hosts=goku-test-$$
scratch=$(mktemp -d)
trap 'ip netns delete $hosts-1; ip netns delete $hosts-2; rm -rf "$scratch"' EXIT
if ! ip netns add $hosts-1 || ! ip netns add $hosts-2; then
  trap 'rm -rf "$scratch"' EXIT
  echo "skipped: network namespaces cannot be made here"
  exit 77
fi
ip link add cable netns $hosts-1 type veth peer name cable netns $hosts-2
for host in 1 2; do
  ip -n $hosts-$host address add 192.0.2.$host/24 dev cable
  ip -n $hosts-$host link set cable up
  ip -n $hosts-$host link set lo up
done

cd "$scratch"
# mpirun calls this in place of ssh, with the second host's address and a command.
cat >agent <<END
#!/bin/sh
shift
exec ip netns exec $hosts-2 unshare --uts sh -c "hostname second; \$*"
END
chmod +x agent
# rewire_on HOSTS OUTPUT
rewire_on() {
  ip netns exec $hosts-1 timeout 100 mpirun --allow-run-as-root --oversubscribe --bind-to none \
    --mca plm_rsh_agent "$scratch/agent" --mca pml ob1 --mca btl self,tcp --mca mpi_yield_when_idle 1 \
    --mca btl_tcp_if_include cable --mca oob_tcp_if_include cable --host "$1" -n 4 \
    "$goku-mpi" rewire graph.mtx --partition -o "$2"
}
bytes_over_the_cable() { ip netns exec $hosts-2 cat /sys/class/net/cable/statistics/tx_bytes; }

"$goku" generate blocks --nodes 5000 -o graph.mtx
rewire_on 192.0.2.1:4 one_host.mtx
before=$(bytes_over_the_cable)
rewire_on 192.0.2.1:2,192.0.2.2:2 two_hosts.mtx
cmp one_host.mtx two_hosts.mtx
crossed=$(($(bytes_over_the_cable) - before))
echo "$crossed bytes came from the second host"
((crossed > 1000000))
