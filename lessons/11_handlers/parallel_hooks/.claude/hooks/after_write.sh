#!/bin/sh
# Yours to use, if you want a script. Nothing starts it yet.
