"use strict";
// The names of a game's players, and its result, in words.

const LONGEST_NAME = 24;

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const minus = (points) => String(points).replace("-", "−");
const signed = (points) => (points < 0 ? minus(points) : `+${points}`);

// Names that fit a seat. A long one is cut down to the part in which it differs from the one most like it.
function shortNames(names) {
  const different = [...new Set(names)].sort();
  const cut = different.map((name) => {
    if (name.length <= LONGEST_NAME) return name;
    const shared = Math.max(0, ...different.map((other) => (other === name ? 0 : sharedLength(name, other))));
    const word = Math.max(name.slice(0, shared).search(/[\p{L}\p{N}]*$/u), shared - LONGEST_NAME / 2);
    const start = shared < LONGEST_NAME / 2 ? 0 : word;
    const end = start + LONGEST_NAME - 2;
    return `${start ? "…" : ""}${name.slice(start, end)}${end < name.length ? "…" : ""}`;
  });
  const isAmbiguous = (short) => cut.indexOf(short) !== cut.lastIndexOf(short);
  const unique = cut.map((short, place) => (isAmbiguous(short) ? `${short} (${place + 1})` : short));
  return names.map((name) => unique[different.indexOf(name)]);
}

function sharedLength(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length += 1;
  return length;
}

function sideName(names, partnership) {
  return [...new Set([names[partnership], names[partnership + 2]])].join(" + ");
}

// Such as "ada wins 512 to 340", or "ada wins, East forfeits (timeout)".
function resultWords(game) {
  const scores = game.hands.at(-1).scores.map(minus);
  if (game.ending === "stopped") return `unfinished, at ${scores.join(" to ")}`;
  if (game.winner === null) return `a draw, at ${scores[0]} each`;
  const wins = `${sideName(game.names, game.winner)} wins`;
  if (game.fault) return `${wins}, ${forfeitWords(game)}`;
  return `${wins} ${scores[game.winner]} to ${scores[1 - game.winner]}`;
}

const forfeitWords = ({ fault }) => `${SEAT_NAMES[fault.seat]} forfeits (${fault.kind})`;

// Why the game stopped where it did.
function reasonWords(game) {
  if (game.fault) return `${forfeitWords(game)}.`;
  if (game.ending === "stopped") return "The record has no more hands.";
  if (game.ending === "max-hands") return `The limit of ${counted(game.hands.length, "hand")} is reached.`;
  if (Math.max(...game.hands.at(-1).scores) >= game.target) return `The target of ${game.target} is reached.`;
  return "The losing score is reached.";
}

function endingWords(game) {
  if (game.ending === "stopped") return "The game stops here, unfinished.";
  const outcome =
    game.winner === null ? "The game is drawn." : `${PARTNERSHIP_NAMES[game.winner]} win the game.`;
  return `${reasonWords(game)} ${outcome}`;
}
