//! Generates the protocol's types. protox stands in for protoc, so there is nothing else to install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=spades.proto");
    let descriptors = protox::compile(["spades.proto"], ["."])?;
    tonic_prost_build::configure().build_server(false).compile_fds(descriptors)?;
    Ok(())
}
