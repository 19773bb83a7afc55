"use strict";
// Cards and seats. A card is its name in a record, such as "TH".

const SEATS = [0, 1, 2, 3];
const SEAT_NAMES = ["North", "East", "South", "West"];
const PARTNERSHIP_NAMES = ["North–South", "East–West"];
const RANKS = "23456789TJQKA";
const RANK_WORDS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
// In the order that a hand is laid out. U+FE0E keeps a phone from drawing a sign as an emoji.
const SUITS = {
  S: { sign: "♠\uFE0E", word: "spades", red: false },
  H: { sign: "♥\uFE0E", word: "hearts", red: true },
  C: { sign: "♣\uFE0E", word: "clubs", red: false },
  D: { sign: "♦\uFE0E", word: "diamonds", red: true },
};

const partnerOf = (seat) => (seat + 2) % 4;
const rankOf = (card) => RANKS.indexOf(card[0]);
const cardWords = (card) => `${RANK_WORDS[card[0]] ?? card[0]} of ${SUITS[card[1]].word}`;

function laidOut(cards) {
  const suitOf = (card) => Object.keys(SUITS).indexOf(card[1]);
  return [...cards].sort((a, b) => suitOf(a) - suitOf(b) || rankOf(b) - rankOf(a));
}

function winningPlay(trick, lowestClubTrick) {
  const [led, trumps] = lowestClubTrick ? ["C", "C"] : [trick[0].card[1], "S"];
  const strength = ({ card }) =>
    card[1] === trumps ? 14 + rankOf(card) : card[1] === led ? 1 + rankOf(card) : 0;
  return trick.reduce((best, play) => (strength(play) > strength(best) ? play : best));
}
