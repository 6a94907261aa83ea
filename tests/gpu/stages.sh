# shellcheck shell=bash
# How run.sh runs a stage within its time, names what went wrong, and keeps the archive.
# The caller sets $bin, $libraries and, for tests, $variant.
# shellcheck disable=SC2154

failed=()
child=
# The stage in progress, and the command that prints what it is running.
current=
running=(true)

# begin FOLDER: from here on, any exit leaves the archive in FOLDER.
begin() {
  mkdir -p "$1" && scratch=$(mktemp -d) || exit
  logs=$scratch/goku-results-$(date +%Y%m%d-%H%M%S)
  archive=$(realpath "$1")/${logs##*/}.tar.gz
  mkdir "$logs"
  # A process with a GPU takes long to dump its core.
  ulimit -c 0
  trap 'trap "" HUP INT TERM; save; rm -rf "$scratch"' EXIT
  trap 'interrupt 129' HUP
  trap 'interrupt 130' INT
  trap 'interrupt 143' TERM
}

# It is called after each stage too, since SIGKILL runs no trap.
save() {
  local measured=("$logs"/bench-*.log)
  [[ ! -e ${measured[0]} ]] || tabulate "${measured[@]}" >"$logs/performance.md"
  tar -czf "$archive.part" -C "$scratch" "${logs##*/}" && mv "$archive.part" "$archive"
}

say() {
  echo "$*" >>"$logs/summary.txt"
  echo "$*"
}

interrupt() {
  trap '' HUP INT TERM PIPE
  [[ -z $child ]] || kill "$child" 2>/dev/null
  say "INTERRUPTED in ${current:-no stage}: $("${running[@]}")"
  say "The results are in $archive"
  save
  wait
  exit "$1"
}

finish() {
  if ((${#failed[@]})); then
    say "FAILED: ${failed[*]}; the results are in $archive"
    exit 1
  fi
  say "All passed in $SECONDS s; the results are in $archive"
}

# supervise LOG LIMIT SILENCE COMMAND...: ends the command after LIMIT seconds, or SILENCE without
# output. It returns the command's status, and sets $ending to words for it.
supervise() {
  local log=$1 limit=$2 silence=$3 start=$SECONDS heard=$SECONDS size=0 seen status
  shift 3
  : >>"$log"
  timeout --kill-after=2 $((limit > 0 ? limit : 1)) env LD_LIBRARY_PATH="$libraries" "$@" \
    >>"$log" 2>&1 </dev/null &
  child=$! ending=
  while kill -0 "$child"; do
    seen=$(stat -c %s "$log")
    ((seen == size)) || size=$seen heard=$SECONDS
    if [[ -z $ending ]] && ((SECONDS - heard > silence)); then
      ending="hung for $silence s"
      kill "$child"
    fi
    sleep 0.05
  done
  wait "$child"
  status=$? child=
  if [[ -n $ending ]]; then
    status=124
  elif ((status == 124 || status == 137 && SECONDS - start >= limit)); then
    ending="ran out of time"
  elif ((status > 128)); then
    ending="crashed with SIG$(kill -l "$status")"
  else
    ending="exited with $status"
  fi
  return "$status"
} 2>/dev/null

# conclude START LIMIT FAULTS: ends the current stage.
conclude() {
  local verdict=passed
  if (($3)); then
    verdict=FAILED
    failed+=("$current")
  fi
  say "== $current: $verdict after $((SECONDS - $1)) of $2 s"
  current='' running=(true)
  save
}

# stage NAME LIMIT COMMAND...: for a program whose last line names what it is doing.
stage() {
  local log=$logs/$1.log limit=$2 start=$SECONDS status=0
  current=$1 running=(tail -n 1 "$log")
  shift 2
  supervise "$log" "$limit" "$limit" "$@" || status=$?
  printf '%s\n' "$(tail -n 70 "$log")"
  grep -a '^SKIPPED' "$log" >>"$logs/summary.txt"
  ((status == 0)) || say "$current $ending at: $("${running[@]}")"
  conclude "$start" "$limit" "$status"
}

# Each kind of suite has these functions:
#   list_KIND FILTER        sets $command to one that lists the names
#   names_KIND              reads that list, and prints a name a line
#   select_KIND LOG NAME... sets $command to one that runs those
#   ended_KIND LOG          prints the names that have a result
#   began_KIND LOG NAME     whether it has started
#   digest_KIND LOG         prints what is worth seeing at once

list_tests() {
  command=("$bin/gpu_test" --required --variant="$variant" --gtest_list_tests --gtest_filter="$1")
}
names_tests() {
  awk '/^[^ ]+\.( |$)/ { suite = $1 } /^  [^ ]/ && suite $1 !~ /DISABLED_/ { print suite $1 }'
}
select_tests() {
  command=("$bin/gpu_test" --required --variant="$variant" --gtest_color=no
    --gtest_filter="$(joined : "${@:2}")")
}
ended_tests() { sed -nE 's/.*\[ +(OK|FAILED|SKIPPED) +\] ([^ ,]+).* \([0-9]+ ms\)$/\2/p' "$1"; }
began_tests() { grep -qxF "[ RUN      ] $2" "$1"; }
digest_tests() { grep -aE '^\[ +FAILED +\] .* ms\)$|^\[ +PASSED +\]|^=+ .*SUMMARY' "$1"; }

list_benchmarks() { command=("$bin/goku_bench" --benchmark_list_tests --benchmark_filter="$1"); }
names_benchmarks() { grep -E '^[^ ]+/[^ ]+$'; }
select_benchmarks() {
  command=("$bin/goku_bench" --benchmark_filter="^($(joined '|' "${@:2}"))\$"
    --benchmark_min_time=0.2 --benchmark_color=false --benchmark_out="${1%.log}.json")
}
ended_benchmarks() { awk '$3 ~ /^[num]?s$/ || $2 == "ERROR" { print $1 }' "$1"; }
# A benchmark prints nothing until it ends.
began_benchmarks() { true; }
digest_benchmarks() { awk '$3 == "ms" { print $1, $2, $3, ($1 ~ /^product/ ? $NF : "") }' "$1"; }

# tabulate LOG...: prints the benchmarks' times in Markdown, with a column for each processor.
tabulate() {
  echo "Wall-clock milliseconds on $(head -n 1 "$logs/gpu.log") (GPU and driver), with $(nproc) CPU threads."
  echo "A product's percentage is its share of a copy's bandwidth."
  echo
  awk '$3 == "ms" && match($1, /\/(cuda|cpu):[a-z0-9]+/) {
      work = substr($1, 1, RSTART - 1)
      processor = substr($1, RSTART + 1, RLENGTH - 1)
      if (!(work in rows)) { rows[work]; order[++count] = work }
      cell[work, processor] = $2
      if (sub(/^percent_of_copy=/, "", $NF)) cell[work, processor] = sprintf("%s (%.0f%%)", $2, $NF)
    }
    END {
      columns = split("cuda:device cuda:fused cuda:cusparse cpu:all", names)
      print "| Work | GPU, device arrays | GPU | GPU with cuSPARSE | CPU |\n|---|---|---|---|---|"
      for (row = 1; row <= count; ++row) {
        printf "| `%s` |", order[row]
        for (i = 1; i <= columns; ++i) printf " %s |", cell[order[row], names[i]]
        print ""
      }
    }' "$@"
}

# unended KIND LOG NAME...: prints those that have no result.
unended() { printf '%s\n' "${@:3}" | grep -vxFf <("ended_$1" "$2"); }
first_unended() { unended "$@" | sed -n 1p; }

# suite KIND NAME LIMIT SILENCE FILTER [WRAPPER...]: runs the tests or benchmarks that match. After
# one hangs or crashes, a new process takes up the rest.
suite() {
  local kind=$1 limit=$3 silence=$4 start=$SECONDS log=$scratch/$2.list faults=0 attempt=0 left
  current=$2 running=(echo "listing the $kind")
  "list_$kind" "$5"
  shift 5
  supervise "$log" "$limit" "$silence" "${command[@]}"
  mapfile -t left < <("names_$kind" <"$log")
  if ((${#left[@]} == 0)); then
    say "$current found no $kind, and $ending: $(tail -n 5 "$log")"
    faults=1
  fi
  while ((${#left[@]} && SECONDS - start < limit)); do
    log=$logs/$current.$((++attempt)).log
    running=(first_unended "$kind" "$log" "${left[@]}")
    "select_$kind" "$log" "${left[@]}"
    local status=0
    supervise "$log" $((start + limit - SECONDS)) "$silence" "$@" "${command[@]}" || status=$?
    "digest_$kind" "$log" | tee -a "$logs/summary.txt"
    mapfile -t left < <(unended "$kind" "$log" "${left[@]}")
    if ((${#left[@]})) && "began_$kind" "$log" "${left[0]}"; then
      say "$current: ${left[0]} $ending"
      left=("${left[@]:1}") faults=1
    elif ((status || ${#left[@]})); then
      say "$current $ending: $(tail -n 5 "$log")"
      faults=1
      break
    fi
  done
  if ((${#left[@]})); then
    printf '%s\n' "${left[@]}" >"$logs/$current.not-run.txt"
    say "$current: ${#left[@]} $kind did not run"
    faults=1
  fi
  conclude "$start" "$limit" "$faults"
}
