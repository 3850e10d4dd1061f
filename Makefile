# `make` builds ./trailmark with the Mermaid engine inside. It needs npm once; a plain
# `go build` does not, and leaves the engine to `trailmark setup`.

bundle := graph/diagram/engine/bundle

.PHONY: build install engine

build: engine
	go build -o trailmark ./cmd/trailmark

install: engine
	go install ./cmd/trailmark

engine: $(bundle)/mermaid.min.js

$(bundle)/mermaid.min.js: graph/diagram/engine/mermaid.lock
	go run ./cmd/trailmark setup --into $(bundle)
	touch $@
