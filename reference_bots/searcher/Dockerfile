ARG BUILD_IMAGE=docker.io/library/rust:1-slim-bookworm
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /bot
COPY . .
RUN cargo build --release

FROM ${BASE_IMAGE}
COPY --from=build /bot/target/release/searcher /usr/local/bin/searcher
# For a stronger and slower bot, add "--simulations", "10000".
CMD ["searcher"]
