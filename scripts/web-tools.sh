# shellcheck shell=bash disable=SC2154 # environment.sh sets root.
# Sourced after environment.sh: the type checker and the linter for assets/web. They have an
# environment of their own, which only the lint needs.

web_list=$root/assets/web/tools.yml
web_prefix=$(prefix_for "$web_list")
[ -f "$web_prefix/.complete" ] || create_environment "$web_prefix" "$web_list" "TypeScript and Biome"

with_web_tools() { PATH=$web_prefix/bin:$PATH CONDA_PREFIX=$web_prefix "$@"; }

# Each takes a folder that has tsconfig.json and biome.json.
check_web_types() { with_web_tools tsc --project "$1"; }
lint_web() { (cd "$1" && with_web_tools biome check --error-on-warnings --colors=off); }
