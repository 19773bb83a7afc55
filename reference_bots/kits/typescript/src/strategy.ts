// Your bot: edit this file. Printing is safe, and an exception loses only that game.

import { beats, type Card, KING, nearestLegalBid, type Position, rank, suit } from "./cards";

/** Each spade after this many is bid as a trick. It is an option in bot.toml. */
const LOW_SPADES = Number(process.env.ARENA_OPTION_LOW_SPADES ?? 3);

/** One of `legalBids`: 0 (nil) to 13, unless house rules allow fewer. */
export function bid({ view, legalBids }: Position): number {
  const highCards = view.hand.filter((card) => rank(card) >= KING).length;
  const spades = view.hand.filter((card) => suit(card) === "S").length;
  return nearestLegalBid(legalBids, Math.max(1, highCards + Math.max(0, spades - LOW_SPADES)));
}

/** One of `legal`. Leads high, and otherwise wins as cheaply as it can. */
export function play(position: Position, legal: Card[]): Card {
  const cards = weakestFirst(legal);
  if (position.view.currentTrick.length === 0) {
    return cards[cards.length - 1];
  }
  return cards.find((card) => beats(position, card)) ?? cards[0];
}

/** Bid nil before seeing the cards? */
export function blindNil(position: Position): boolean {
  return false;
}

/** After a blind nil: two cards for the partner, or none. */
export function passCards({ view }: Position): Card[] {
  return weakestFirst(view.hand).slice(-2);
}

/** Two cards for a partner on blind nil. */
export function returnCards({ view }: Position): Card[] {
  return weakestFirst(view.hand).slice(0, 2);
}

function weakestFirst(cards: Card[]): Card[] {
  const strength = (card: Card) => rank(card) + (suit(card) === "S" ? 13 : 0);
  return cards.toSorted((a, b) => strength(a) - strength(b));
}
