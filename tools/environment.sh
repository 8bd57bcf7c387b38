# shellcheck shell=bash
# Sourced by start.sh, test.sh and .ci/run: makes .venv, and installs the course into it once.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

find_python() {
  local candidate
  for candidate in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "hookschool needs Python 3.11 or newer." >&2
  return 2
}

# install_course EXTRAS
install_course() {
  local extras=${1:+[$1]} python wanted stamp
  stamp=$venv/installed${1:+-$1}
  wanted="$root $(cksum < "$root/pyproject.toml")"
  if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
    return
  fi
  python=$(find_python)
  echo "Installing into $venv. The first time takes a few minutes." >&2
  if ! "$python" -m venv "$venv"; then
    echo "Python could not make an environment. On Debian or Ubuntu: sudo apt install python3-venv" >&2
    return 2
  fi
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root$extras"
  echo "$wanted" > "$stamp"
}
