# shellcheck shell=bash
# Sourced by start.sh, test.sh and .ci/run: makes .venv, and installs the course into it once.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

refuse() {
  printf '%s\n' "$@" >&2
  exit 2
}

find_python() {
  local candidate
  for candidate in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

how_to_get_python() {
  if [ "$(uname -s)" = Darwin ]; then
    if command -v brew >/dev/null; then
      echo "brew install python@3.13"
    else
      echo "open https://www.python.org/downloads/macos/    # and run the installer for 3.13"
    fi
  elif command -v dnf >/dev/null; then
    echo "sudo dnf install python3.12"
  elif command -v apt-cache >/dev/null && apt-cache show python3.11-venv >/dev/null 2>&1; then
    echo "sudo apt install python3.11-venv"
  elif command -v apt-get >/dev/null && ! command -v python3 >/dev/null; then
    echo "sudo apt update && sudo apt install python3-venv"
  else # the system's own is too old, or there is no telling
    echo "curl -LsSf https://astral.sh/uv/install.sh | sh    # uv, which supplies a Python"
  fi
}

# install_course EXTRAS
install_course() {
  local extras=${1:+[$1]} python wanted stamp
  case $(uname -s) in
    MINGW* | MSYS* | CYGWIN*)
      refuse "hookschool does not run on Windows itself. Use WSL 2 (\`wsl --install\`, then clone" \
        "the course inside it), or open the course's dev container in VS Code or Codespaces."
      ;;
  esac
  stamp=$venv/installed${1:+-$1}
  wanted="$root $(cksum < "$root/pyproject.toml")"
  if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
    return
  fi
  # An older release with a wheel beats the newest, which on an Intel Mac can need a compiler.
  local course=(--quiet --only-binary :all: --editable "$root$extras")
  python=$(find_python) || command -v uv >/dev/null || refuse \
    "hookschool needs Python 3.11 or newer, and found none. Get it with:" "" \
    "    $(how_to_get_python)" "" "Then open a new terminal, and run this again."
  echo "Installing into $venv. The first time takes a few minutes." >&2
  [ -x "$venv/bin/python" ] || rm -rf "$venv" # its Python has gone, or is another system's
  if command -v uv >/dev/null; then
    [ -d "$venv" ] || uv venv --quiet --python "${python:-3.13}" "$venv"
    # A run's sandbox cannot store bytecode, and would compile the SDK every time.
    uv pip install --python "$venv/bin/python" --compile-bytecode --no-binary hookschool \
      "${course[@]}"
  else
    "$python" -m venv "$venv" || refuse \
      "Python could not make an environment. On Debian or Ubuntu: sudo apt install $python-venv"
    "$venv/bin/python" -m pip install --disable-pip-version-check "${course[@]}"
  fi
  echo "$wanted" > "$stamp"
}
