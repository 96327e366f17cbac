# What the agents run: sh stopdigging-hook.sh AGENT NODE
# It hands the payload to the project's resident process. Whatever goes wrong, a fresh process takes over.
agent=$1 node=$2 hook=${0%.sh}.cjs
# An upgrade may have moved Node.
[ -x "$node" ] || node=node

nearest_resident() {
  case $XDG_STATE_HOME in /*) state=$XDG_STATE_HOME ;; *) state=$HOME/.local/state ;; esac
  cd -P . || return
  for dir in "$state"/stopdigging/residents/*-@BUILD@; do
    [ -S "$dir/socket" ] && IFS= read -r root <"$dir/about" && [ ${#root} -gt ${#nearest} ] || continue
    case $PWD/ in "$root"/*) nearest=$root resident=$dir ;; esac
  done
  [ -n "$resident" ]
}

# A variable that came with the environment would be exported, and a payload is too large for that.
unset nearest resident payload answer
[ "$STOPDIGGING_RESIDENT" != off ] && command -v curl >/dev/null && nearest_resident && payload=$(cat) ||
  exec "$node" "$hook" "$agent"

# The path to a socket must be short, so curl starts beside it.
answer=$({ env -0; printf '\000%s\000%s\000%s\000first\000%s' "$agent" "$PPID" $$ "$payload"; } | {
  cd "$resident" && exec curl -q -sf --noproxy '*' --max-time 10 -H Expect: --unix-socket socket --data-binary @- http://localhost/
})
case $? in
  0) printf %s "$answer" ;;
  28) printf %s "$payload" | "$node" "$hook" "$agent" $$ hung ;;
  *) printf %s "$payload" | "$node" "$hook" "$agent" $$ ;;
esac
