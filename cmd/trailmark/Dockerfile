# Build from the top of the repository. ai-docs/release.md says how to run the image.
#
#   docker build -f cmd/trailmark/Dockerfile -t trailmark .

FROM node:22-bookworm-slim AS node

FROM golang:1.26-bookworm AS build
# npm only fetches the Mermaid engine and the grammars' licences.
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make release && mv dist/trailmark-linux-*/ /release

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /release /opt/trailmark
# Any user may write /state, so that --user can name the owner of the repositories.
RUN ln -s /opt/trailmark/trailmark /usr/local/bin/ && install -d -m 1777 /state
ENV PROJECT_ROOT=/work TRAILMARK_STATE_DIR=/state/snapshots XDG_CACHE_HOME=/state/cache XDG_DATA_HOME=/state/data
USER 65532:65532
VOLUME /state
WORKDIR /work
EXPOSE 3000
ENTRYPOINT ["trailmark"]
CMD ["serve"]
