ARG BUILD_IMAGE=docker.io/library/golang:1.26
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /bot
ENV CGO_ENABLED=0
# The dependencies have a layer of their own, so that a change of strategy does not build them again.
COPY go.mod go.sum ./
RUN go build google.golang.org/grpc github.com/bufbuild/protocompile tool
COPY . .
RUN go run ./cmd/build

FROM ${BASE_IMAGE}
COPY --from=build /bot/bin/bot /usr/local/bin/bot
CMD ["bot"]
