#!/bin/sh
jq -r 'select(.tool_name == "Bash") | "\(.hook_event_name): \(.tool_input.command)"' >&2
