#!/bin/sh
# Prints the licences of all that a release holds, for the GOOS and GOARCH in force.
# Run it from the top of the repository, after `make engine`. It needs npm.
set -eu

# The Go module of the parsers has copies of these without their licences, so they come from npm.
copied='tree-sitter@0.21.1 tree-sitter-c@0.21.4 tree-sitter-c-sharp@0.21.3 tree-sitter-java@0.21.0
	tree-sitter-javascript@0.21.4 tree-sitter-kotlin@0.3.8 tree-sitter-ruby@0.21.0 tree-sitter-swift@0.5.0
	tree-sitter-typescript@0.21.2'

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# section TITLE FOLDER [FIND-OPTION...] prints the licence files of a folder, and fails if it has none.
section() {
	title=$1 folder=$2
	shift 2
	find "$folder" "$@" -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname '*notice*' -o -name PATENTS \) \
		! -name '*.go' | LC_ALL=C sort >"$work/files"
	if [ ! -s "$work/files" ]; then
		echo "$title has no licence file in $folder" >&2
		exit 1
	fi
	while read -r file; do
		printf '\n======== %s: %s ========\n\n' "$title" "${file#"$folder"/}"
		cat "$file"
	done <"$work/files"
}

echo 'trailmark includes the software below, unchanged. The source of a Go module is'
echo 'available under its path and version, by `go mod download PATH@VERSION`.'

section "Go $(go env GOVERSION)" "$(go env GOROOT)" -maxdepth 1
section Mermaid graph/diagram/engine/bundle

go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/trailmark >"$work/modules"
LC_ALL=C sort -u "$work/modules" | while read -r module folder; do
	section "$module" "$folder" -maxdepth 1
done

for package in $copied; do
	mkdir "$work/$package"
	(cd "$work/$package" && npm pack "$package" --ignore-scripts --loglevel=error >/dev/null && tar -xzf ./*.tgz)
	section "$package" "$work/$package/package"
done
