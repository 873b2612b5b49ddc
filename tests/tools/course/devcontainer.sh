#!/usr/bin/env bash
# usage: devcontainer.sh ROOT
# What can be checked of the dev container with no Docker engine: that its file is JSON and names a
# Dockerfile that exists, and that Git for Windows would leave every script's line ends alone.
set -euo pipefail
cd "$1"
if ! command -v python3 >/dev/null || ! git ls-files --error-unmatch course &>/dev/null; then
    echo "skipped: needs python3 and a git checkout"
    exit 77
fi

dockerfile=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["build"]["dockerfile"])' \
    <.devcontainer/devcontainer.json)
# With no --platform, the image has the host's architecture.
grep -q '^FROM [^-]' ".devcontainer/$dockerfile"

if git grep -n '^#!/' | sed -n 's/:1:#!.*//p' | git check-attr --stdin eol | grep -v ': lf$'; then
    echo "These scripts need 'text eol=lf' in .gitattributes."
    exit 1
fi
