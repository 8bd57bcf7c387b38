#!/bin/sh
echo "Linted: ${*:-everything}"
