# `make` builds ./trailmark with the Mermaid engine inside. It needs npm once; a plain
# `go build` does not, and leaves the engine to `trailmark setup`.

bundle := graph/diagram/engine/bundle

.PHONY: build install engine test test-browser test-spark release

build: engine
	go build -o trailmark ./cmd/trailmark

install: engine
	go install ./cmd/trailmark

# Every test. Those of Mermaid need the engine, and those of an export's views `duckdb` on PATH.
test: engine
	go test ./...

# The explorer's page: its types, ESLint, and its main jobs in Chromium.
test-browser:
	tools/explorer/check

# The Spark job, on a local cluster of two executors. It installs Spark with micromamba.
test-spark:
	cmd/trailmark-spark/check test

# An archive in dist/, for this machine or for another:
# make release GOOS=windows CC=x86_64-w64-mingw32-gcc
release: name = trailmark-$(shell GOOS=$(GOOS) GOARCH=$(GOARCH) go env GOOS GOARCH | paste -s -d - -)
release: export CGO_ENABLED = 1
release: engine
	rm -rf dist/$(name) dist/$(name).tar.gz
	go build -trimpath -buildvcs=auto -ldflags='-s -w' -o dist/$(name)/ ./cmd/trailmark
	cmd/trailmark/notices.sh >dist/$(name)/THIRD_PARTY_NOTICES
	cp -R README.md CHANGELOG.md ai-docs .env.example cmd/trailmark-spark/export_job.py $(wildcard LICENSE) dist/$(name)/
	tar -czf dist/$(name).tar.gz -C dist $(name)

engine: $(bundle)/mermaid.min.js

$(bundle)/mermaid.min.js: graph/diagram/engine/mermaid.lock
	GOOS= GOARCH= CC= go run ./cmd/trailmark setup --into $(bundle)
	touch $@
