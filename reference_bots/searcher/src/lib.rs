//! A Spades player that samples the hidden cards and plays each sample out. Start at `search`.
//!
//! It knows nothing of the protocol. It reads no clock, and uses only arithmetic that IEEE 754 defines
//! exactly, so a view and a seed give the same move on every machine.

pub mod cards;
mod deals;
mod evidence;
mod forecast;
mod hand_value;
mod outlook;
mod policy;
pub mod random;
pub mod rules;
pub mod search;
mod simulation;
pub mod table;
pub mod view;
