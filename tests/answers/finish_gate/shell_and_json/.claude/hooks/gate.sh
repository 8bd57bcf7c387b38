tally="${TMPDIR:-/tmp}/gate-tally"
grep -q '"stop_hook_active": *true' || : > "$tally"
cd "$CLAUDE_PROJECT_DIR"
output=$(python3 tools/check_docs.py 2>&1)
case $? in 0 | 3) exit 0 ;; esac
echo x >> "$tally"
round=$(grep -c x "$tally")
[ "$round" -le 4 ] || exit 0
errors=$(printf '%s\n' "$output" | grep '^ERROR' | head -n 3 | tr '\n' ';')
printf '{"decision": "block", "reason": "Not yet: %s (retry %s of 4)"}\n' "$errors" "$round"
