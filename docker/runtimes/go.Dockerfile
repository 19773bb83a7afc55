# The runtime for Go: the toolchain, with the kit's modules fetched and compiled.
ARG BASE_IMAGE=docker.io/library/golang:1.26
FROM ${BASE_IMAGE}
ENV CGO_ENABLED=0 GOTOOLCHAIN=local GOCACHE=/opt/spades-arena/cache
WORKDIR /bot
COPY go.mod go.sum ./
RUN go mod download \
    && go build google.golang.org/grpc github.com/bufbuild/protocompile tool \
    && rm go.mod go.sum \
    && chmod -R a+rX /opt/spades-arena
ENV GOPROXY=off GOCACHE=/tmp/cache
COPY build /opt/spades-arena/build
# A build mounts its own /bot, and some versions of runc give that the mode of this one.
RUN chmod 1777 /bot
