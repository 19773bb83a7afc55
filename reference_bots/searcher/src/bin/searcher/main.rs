mod cards;
// The Rust starter kit's file, unchanged.
#[rustfmt::skip]
mod client;
mod effort;
mod strategy;

/// The messages of spades.proto.
mod spades {
    tonic::include_proto!("spades.v1");
}

use std::error::Error;
use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

async fn run() -> Result<(), Box<dyn Error>> {
    effort::simulations()?;
    client::run().await
}
