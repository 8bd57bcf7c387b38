#!/bin/sh
wc -w ./*.md >&2
