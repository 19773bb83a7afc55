ARG BUILD_IMAGE=docker.io/library/gcc:14
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /bot
COPY . .
RUN make LDFLAGS=-static

FROM ${BASE_IMAGE}
LABEL spades-arena.transport=stdio
COPY --from=build /bot/out/bot /usr/local/bin/bot
CMD ["bot"]
