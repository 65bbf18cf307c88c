# shellcheck shell=bash disable=SC2154 # environment.sh sets root.
# Sourced after environment.sh: the type checkers and the linters for JavaScript and Python. They
# have an environment of their own, which only the lint needs.

tools_list=$root/tests/lint/tools.yml
tools_prefix=$(prefix_for "$tools_list")
[ -f "$tools_prefix/.complete" ] || create_environment "$tools_prefix" "$tools_list" "the linters"

with_lint_tools() { PATH=$tools_prefix/bin:$PATH CONDA_PREFIX=$tools_prefix "$@"; }

# Each takes a folder that has tsconfig.json and biome.json.
check_web_types() { with_lint_tools tsc --project "$1"; }
lint_web() { (cd "$1" && with_lint_tools biome check --error-on-warnings --colors=off); }

# Each takes files. VTK is not installed there, so its types are not known.
check_python_types() { with_lint_tools mypy --strict --ignore-missing-imports --cache-dir=/dev/null "$@"; }
lint_python() {
  with_lint_tools ruff check --no-cache --line-length 100 --select E,F,B,I,UP "$@" &&
    with_lint_tools ruff format --no-cache --line-length 100 --check "$@"
}
