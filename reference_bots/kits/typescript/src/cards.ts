// What a strategy is given.

import type { Card__Output } from "../generated/spades/v1/Card";
import type { Rules__Output } from "../generated/spades/v1/Rules";
import type { View__Output } from "../generated/spades/v1/View";

/** Rank, then suit: "CARD_AS" is the ace of spades. */
export type Card = Card__Output;
export type Suit = "C" | "D" | "H" | "S";

/** One seat at one turn. spades.proto describes each field of `view` and `rules`. */
export interface Position {
  view: View__Output & { seat: number; dealer: number };
  rules: Rules__Output;
  /** Seed any random choice with this, and your games can be repeated. */
  seed: number;
  /** The bids that may be made, where 0 is nil. Empty unless a bid is due. */
  legalBids: number[];
}

export const KING = 13;

/** From 2 to 14, the ace. */
export function rank(card: Card): number {
  return "23456789TJQKA".indexOf(card[5]) + 2;
}

export function suit(card: Card): Suit {
  return card[6] as Suit;
}

/** The legal bid nearest to this many tricks. It is nil only for 0, or if no other is legal. */
export function nearestLegalBid(legalBids: number[], tricks: number): number {
  const distance = (bid: number) => (bid === 0 && tricks !== 0 ? Infinity : Math.abs(bid - tricks));
  return legalBids.reduce((best, bid) => (distance(bid) < distance(best) ? bid : best));
}

/** Would this card be the best of the current trick so far? */
export function beats({ view, rules }: Position, card: Card): boolean {
  const clubsOnly = rules.firstTrick === "FIRST_TRICK_LOWEST_CLUB" && view.played.length < 4;
  const power = (card: Card) => {
    if (clubsOnly) return suit(card) === "C" ? rank(card) : 0;
    if (suit(card) === "S") return rank(card) + 13;
    return suit(card) === suit(view.currentTrick[0]) ? rank(card) : 0;
  };
  return view.currentTrick.every((other) => power(card) > power(other));
}
