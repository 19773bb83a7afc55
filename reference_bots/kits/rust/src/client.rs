//! Talks to the referee. You need not read this.

use std::env;
use std::error::Error;
use std::panic;

use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Endpoint;

use crate::cards::Position;
use crate::spades::answer::Move;
use crate::spades::referee_service_client::RefereeServiceClient;
use crate::spades::turn::Question;
use crate::spades::{self, Answer, BotMessage, Card, Cards, Hello, Reply, Rules, Turn};
use crate::spades::{bot_message, referee_message};
use crate::strategy;

const REVISION: u32 = 2;
const MAX_TABLES: u32 = 256;
const ERROR_CHARACTERS: usize = 2000;

pub async fn run() -> Result<(), Box<dyn Error>> {
    let address = env::var("ARENA_ADDRESS").map_err(
        |_| "ARENA_ADDRESS is not set, because the arena starts a bot. Try: arena match . greedy",
    )?;
    let uri = if address.starts_with("unix:") {
        address.clone()
    } else {
        format!("http://{address}")
    };
    let channel = Endpoint::from_shared(uri)?
        .connect()
        .await
        .map_err(|error| format!("Cannot reach the referee at {address}: {error:?}"))?;

    let (outbox, outgoing) = mpsc::unbounded_channel();
    let send = |kind| outbox.send(BotMessage { kind: Some(kind) });
    send(bot_message::Kind::Hello(Hello {
        token: env::var("ARENA_TOKEN").unwrap_or_default(),
        revision: REVISION,
        max_tables: MAX_TABLES,
    }))?;
    let mut inbox = RefereeServiceClient::new(channel)
        .play(UnboundedReceiverStream::new(outgoing))
        .await?
        .into_inner();

    let mut rules = Rules::default();
    while let Some(message) = inbox.message().await? {
        match message.kind {
            Some(referee_message::Kind::Welcome(welcome)) => {
                rules = welcome.rules.unwrap_or_default()
            }
            Some(referee_message::Kind::Request(request)) => {
                send(bot_message::Kind::Reply(Reply {
                    request_id: request.id,
                    answers: request
                        .turns
                        .into_iter()
                        .map(|turn| answer(turn, rules))
                        .collect(),
                }))?
            }
            None => {}
        }
    }
    Ok(())
}

fn answer(turn: Turn, rules: Rules) -> Answer {
    let table = turn.table;
    let chosen = panic::catch_unwind(|| decide(turn, rules)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let text = formatted
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or("a panic");
        Move::Error(spades::Error {
            text: text.chars().take(ERROR_CHARACTERS).collect(),
        })
    });
    Answer {
        table,
        r#move: Some(chosen),
    }
}

fn decide(turn: Turn, rules: Rules) -> Move {
    let position = Position {
        view: turn.view.unwrap_or_default(),
        rules,
        seed: turn.seed,
        legal_bids: match &turn.question {
            Some(Question::Bid(bid)) => bid.legal_bids.iter().map(|&bid| bid as usize).collect(),
            _ => Vec::new(),
        },
    };
    match turn.question.expect("this bot does not know the question") {
        Question::BlindNil(_) => Move::BlindNil(strategy::blind_nil(&position)),
        Question::PassCards(_) => exchange(strategy::pass_cards(&position)),
        Question::ReturnCards(_) => exchange(strategy::return_cards(&position)),
        Question::Bid(_) => Move::Bid(
            strategy::bid(&position)
                .try_into()
                .expect("the bid is too large"),
        ),
        Question::Play(play) => {
            Move::Card(strategy::play(&position, play.legal().collect()).into())
        }
    }
}

fn exchange(cards: Vec<Card>) -> Move {
    Move::Cards(Cards {
        cards: cards.into_iter().map(i32::from).collect(),
    })
}
