#!/bin/sh
# Usage: ./deploy.sh [--dry-run] TARGET. A pretend deploy: it only writes deployed.txt.
dry_run=no
for word in "$@"; do
  if [ "$word" = --dry-run ]; then dry_run=yes; else target=$word; fi
done

if [ $dry_run = yes ]; then
  echo "Plan for ${target:?name a target}: 3 services to restart."
else
  echo "Deployed to ${target:?name a target}." | tee -a deployed.txt
fi
