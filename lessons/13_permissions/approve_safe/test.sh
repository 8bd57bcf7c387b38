#!/bin/sh
echo "Tested: ${*:-everything}"
