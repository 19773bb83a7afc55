"use strict";
// Reading games in the export's format. Anyone may have written the file, so only checked fields are kept.

const MAX_FILE_MEGABYTES = 32;
const MAX_FILE_GAMES = 2000;
const MAX_NAME_LENGTH = 80;
const INT32 = 2 ** 31 - 1;

// The games at the start of a file, and whether there were more.
async function readFile(file) {
  const limit = MAX_FILE_MEGABYTES * 2 ** 20;
  const text = await file.slice(0, limit).text();
  const whole = file.size > limit ? text.slice(0, text.lastIndexOf("\n") + 1) : text;
  const games = [];
  for (const line of whole.matchAll(/[^\s][^\n]*/g)) {
    if (games.length === MAX_FILE_GAMES) return { games, more: true };
    try {
      games.push(readGame(JSON.parse(line[0])));
    } catch (error) {
      throw new Error(
        `game ${games.length + 1}: ${error instanceof SyntaxError ? "it is not JSON" : error.message}`,
      );
    }
  }
  if (!games.length) throw new Error(`there is no game in its first ${MAX_FILE_MEGABYTES} MB`);
  return { games, more: file.size > limit };
}

// A board is its two games by leg, of which a file may hold only one.
function boardsOf(games) {
  const boards = [];
  for (const game of games) {
    const last = boards.at(-1);
    if (game.leg === 1 && last && !last.games[1] && last.games[0].id.slice(0, -1) === game.id.slice(0, -1)) {
      last.games[1] = game;
      continue;
    }
    const sides = [0, 1].map((partnership) => sideName(game, partnership)).join(" against ");
    const byLeg = game.leg ? [undefined, game] : [game, undefined];
    boards.push({ title: `Board ${game.board}: ${sides}`, leg: game.leg, hand: 0, games: byLeg });
  }
  return boards;
}

function sideName(game, partnership) {
  return [...new Set([game.players[partnership], game.players[partnership + 2]])].join(" + ");
}

function readGame(game) {
  if (game?.format_version !== 1) throw new Error("its format_version is not 1");
  const fault = game.fault && {
    seat: readNumber(game.fault.seat, "fault", 0, 3),
    kind: readChoice(game.fault.kind, "fault", ["illegal", "timeout", "crash", "protocol", "no-start"]),
  };
  return {
    id: readText(game.id, "id"),
    board: readNumber(game.board, "board", 0, INT32),
    leg: readNumber(game.leg, "leg", 0, 1),
    players: readList(game.players, "players", 4, 4).map((name) => readText(name, "players")),
    target: readNumber(game.rules?.target, "target", 1, INT32),
    byPartnerships:
      readChoice(game.rules.bidding_order, "bidding_order", ["clockwise", "partnerships"]) !== "clockwise",
    lowestClub: readChoice(game.rules.first_trick, "first_trick", ["lead", "lowest-club"]) !== "lead",
    hands: readList(game.hands, "hands", 1, 100000).map(readHand),
    winner: readChoice(game.winning_partnership, "winning_partnership", [0, 1, null]),
    fault,
  };
}

function readHand(hand) {
  const deal = readList(hand?.deal, "deal", 4, 4).map((cards) => readCards(cards, "deal", 13));
  if (new Set(deal.flat()).size !== 52) throw new Error("'deal' must hold each of the 52 cards once");
  const numbers = (name, count, least, most) =>
    readList(hand[name], name, count, count).map((value) => readNumber(value, name, least, most));
  return {
    deal,
    dealer: readNumber(hand.dealer, "dealer", 0, 3),
    declines: readNumber(hand.blind_nil_declines, "blind_nil_declines", 0, 2),
    blindSeat: readChoice(hand.blind_nil_seat, "blind_nil_seat", [...SEATS, null]),
    passed: readCards(hand.passed, "passed", hand.blind_nil_seat === null ? 0 : 2),
    returned: readCards(hand.returned, "returned", hand.blind_nil_seat === null ? 0 : 2),
    bids: readList(hand.bids, "bids", 4, 4).map((bid) =>
      bid === null ? null : readNumber(bid, "bids", 0, 13),
    ),
    plays: readCards(hand.plays, "plays", 52),
    tricks: numbers("tricks_won", 4, 0, 13),
    scores: numbers("scores", 2, -INT32, INT32),
    bags: numbers("bags", 2, 0, 99),
  };
}

// The site's own boards run a list of cards together.
function readCards(value, name, most) {
  const cards = readList(typeof value === "string" ? (value.match(/..?/gs) ?? []) : value, name, 0, most);
  const isCard = (card) => typeof card === "string" && /^[2-9TJQKA][CDHS]$/.test(card);
  if (!cards.every(isCard) || new Set(cards).size < cards.length)
    throw new Error(`'${name}' must be different cards`);
  return cards;
}

function readText(value, name) {
  if (typeof value !== "string") throw new Error(`'${name}' must be text`);
  // Control characters include those that would reverse the text around a name.
  const shown = value.slice(0, MAX_NAME_LENGTH).replace(/\p{C}/gu, "\uFFFD");
  return value.length > MAX_NAME_LENGTH ? `${shown}…` : shown;
}

function readNumber(value, name, least, most) {
  if (Number.isInteger(value) && least <= value && value <= most) return value;
  throw new Error(`'${name}' must be a whole number from ${least} to ${most}`);
}

function readList(value, name, least, most) {
  if (Array.isArray(value) && least <= value.length && value.length <= most) return value;
  throw new Error(`'${name}' must be a list of ${least === most ? least : `${least} to ${most}`} items`);
}

function readChoice(value, name, choices) {
  if (choices.includes(value)) return value;
  throw new Error(`'${name}' must be one of ${choices.map(String).join(", ")}`);
}
