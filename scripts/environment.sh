# Sourced by the other scripts: `use_environment NAME REQUIREMENTS...` puts a ready virtual environment on PATH.

cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Tests and benchmarks start the command hundreds of times.
unset PYTHONDONTWRITEBYTECODE

use_environment() {
    local folder="$PWD/.venv-$1" wanted
    shift
    wanted="$(cat pyproject.toml requirements.txt; requirement_files "$@"; echo "$PWD" "$@")"
    if [[ "$(cat "$folder/installed" 2>/dev/null)" != "$wanted" ]]; then
        echo "Installing into ${folder##*/} ..." >&2
        "$(find_python)" -m venv --clear "$folder"
        "$folder/bin/pip" install --quiet --disable-pip-version-check --constraint requirements.txt "$@" >&2
        echo "$wanted" > "$folder/installed"
    fi
    export PATH="$folder/bin:$PATH"
}

# The text of each file that is named after --requirement, so that editing one installs again.
requirement_files() {
    while (( $# )); do
        [[ "$1" != --requirement ]] || cat "$2"
        shift
    done
}

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "Playhead needs Python 3.11 or later, with venv and pip. Install it, or name it in PYTHON." >&2
    return 1
}
