mod cards;
mod client;
mod strategy;

/// The messages of spades.proto.
mod spades {
    tonic::include_proto!("spades.v1");
}

use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match client::run().await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
