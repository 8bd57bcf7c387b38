#!/bin/sh
printf '\a' >&2
