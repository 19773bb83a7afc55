# The runtime for Rust: the toolchain, with the kit's crates fetched and compiled.
ARG BASE_IMAGE=docker.io/library/rust:1-slim-bookworm
FROM ${BASE_IMAGE}
# Only the finished program goes to the bot's own target folder. This needs Cargo 1.91.
ENV CARGO_BUILD_BUILD_DIR=/tmp/build
WORKDIR /bot
COPY Cargo.toml ./
RUN mkdir src /opt/spades-arena \
    && echo 'fn main() {}' | tee build.rs >src/main.rs \
    && cargo build --release \
    && cargo clean --release --package bot \
    && mv /tmp/build /opt/spades-arena/compiled \
    && mv Cargo.lock /opt/spades-arena/ \
    && rm -r /bot/* \
    && chmod -R a+rX /opt/spades-arena \
    && find "$CARGO_HOME" ! -perm -o+r -exec chmod a+rX {} +
ENV CARGO_NET_OFFLINE=true
COPY build /opt/spades-arena/build
# A build mounts its own /bot, and some versions of runc give that the mode of this one.
RUN chmod 1777 /bot
