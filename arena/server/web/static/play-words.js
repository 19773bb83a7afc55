"use strict";
// A person's game in words, for the line under the trick and for a screen reader.

const FAULT_WORDS = {
  illegal: "made an illegal move",
  timeout: "ran out of time",
  crash: "crashed",
  protocol: "gave an answer that made no sense",
  "no-start": "could not start",
};

const does = (game, seat, verb, third = `${verb}s`) =>
  seat === game.seat ? `You ${verb}` : `${SEAT_NAMES[seat]} ${third}`;
const cardsWords = (cards) => `the ${cards.map(cardWords).join(" and the ")}`;

function eventWords(game, position) {
  const { event, mover, trick, received } = position;
  const gift = received.length && mover !== game.seat ? `you ${cardsWords(received)}` : "two cards";
  switch (event) {
    case "deal":
      return `${does(game, mover, "deal")} hand ${position.number + 1}.`;
    case "decline":
      return `${does(game, mover, "decline")} a blind nil.`;
    case "blind-nil":
      return `${does(game, mover, "bid")} blind nil.`;
    case "keep":
      return `${does(game, mover, "pass", "passes")} no cards.`;
    case "pass":
      return `${does(game, mover, "pass", "passes")} ${gift}.`;
    case "return":
      return `${does(game, mover, "give")} ${gift} back.`;
    case "bid":
      return `${does(game, mover, "bid")} ${position.bids[mover] || "nil"}.`;
    case "score":
      return `Hand ${position.number + 1} is over.`;
  }
  const played = `${does(game, mover, trick.plays.length > 1 ? "play" : "lead")} ${cardsWords([trick.plays.at(-1).card])}.`;
  return trick.winner === null ? played : `${played} ${does(game, trick.winner, "take")} the trick.`;
}

function trickWords(game, { plays, winner }) {
  const cards = plays.map(({ seat, card }) => `${SEAT_NAMES[seat]}, ${cardWords(card)}`).join("; ");
  return `${cards}. ${does(game, winner, "took", "took")} it.`;
}

// Why a card that is in the hand may not be played.
function refusalWords(game, { trick, counts }) {
  if (game.lowest_club && counts[game.seat] === 13)
    return "Play your lowest club first. With none, play a heart or a diamond.";
  if (trick.plays.length) return `You must follow with ${SUITS[trick.plays[0].card[1]].word}.`;
  return "Spades are not broken yet.";
}

function hintWords(question, move) {
  if (question === "blind_nil") return `Hint: ${move ? "bid blind nil" : "look at your cards"}.`;
  if (question === "bid") return `Hint: bid ${move || "nil"}.`;
  if (!move.length) return "Hint: keep your cards.";
  return `Hint: ${question === "play" ? "play" : "pass"} ${cardsWords(move)}.`;
}

// What a partnership's nils and bags did to its score, in the hand of this number.
function scoreNotes(game, number, side) {
  const { bids, tricks, bags, blind_seat: blindSeat } = game.sheet[number];
  const notes = [side, side + 2]
    .filter((seat) => bids[seat] === 0)
    .map((seat) => `${seat === blindSeat ? "Blind nil" : "Nil"} ${tricks[seat] ? "failed" : "made"}`);
  const hasPaid = bags[side] < (game.sheet[number - 1]?.bags[side] ?? 0);
  return hasPaid ? [...notes, `${counted(game.bag_limit, "bag")} cost ${game.bag_penalty}`] : notes;
}

function outcomeWords({ seat, result: { ending, winner } }) {
  if (ending === "stopped") return "You ended the game";
  return winner === null ? "It is a draw" : winner === seat % 2 ? "You win!" : "You lose";
}

function faultWords({ players, result: { fault } }) {
  const what = fault.reason ?? FAULT_WORDS[fault.kind];
  return `${SEAT_NAMES[fault.seat]} (${players[fault.seat]}) forfeits the game: it ${what}.`;
}
