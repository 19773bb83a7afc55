ARG BUILD_IMAGE=docker.io/library/rust:1-slim-bookworm
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /bot
# The dependencies have a layer of their own, so that a change of strategy does not build them again.
COPY Cargo.* build.rs spades.proto ./
RUN mkdir src && echo 'fn main() {}' > src/main.rs && cargo build --release
COPY . .
RUN touch src/main.rs && cargo build --release

FROM ${BASE_IMAGE}
COPY --from=build /bot/target/release/bot /usr/local/bin/bot
CMD ["bot"]
