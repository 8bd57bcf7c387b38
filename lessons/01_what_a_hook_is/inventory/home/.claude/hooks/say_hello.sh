#!/bin/sh
echo "Hello, $USER." >&2
