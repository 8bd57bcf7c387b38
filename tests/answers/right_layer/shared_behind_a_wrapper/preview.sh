#!/bin/sh
exec "$HOME"/.claude/hooks/refresh_preview.sh
