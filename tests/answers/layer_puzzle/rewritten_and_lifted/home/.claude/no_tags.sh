if grep -q 'git tag'; then
  echo 'Releases are tagged by the release job.' >&2
  exit 2
fi
