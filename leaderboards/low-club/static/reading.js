"use strict";
// Reading games in the export's format. Anyone may have written the file, so only checked fields are kept.

const MAX_TEXT_LENGTH = 1000;
const INT32 = 2 ** 31 - 1;
const HOUSE_RULES = [
  "bag_limit",
  "bag_penalty",
  "losing_score",
  "nil",
  "blind_nil_deficit",
  "minimum_contract",
  "ten_for_two_hundred",
  "bidding",
];

const TWO_CARDS = /^(nothing|[2-9TJQKA][CDHS] [2-9TJQKA][CDHS])$/;
const MOVES = {
  blind_nil: /^(yes|no)$/,
  pass_cards: TWO_CARDS,
  return_cards: TWO_CARDS,
  bid: /^(nil|\d\d?)$/,
  play: /^[2-9TJQKA][CDHS]$/,
};

function readGame(game) {
  if (game?.format_version !== 1) throw new Error("its format_version is not 1");
  const fault = game.fault && {
    seat: readNumber(game.fault.seat, "fault", 0, 3),
    kind: readChoice(game.fault.kind, "fault", ["illegal", "timeout", "crash", "protocol", "no-start"]),
  };
  const players = readList(game.players, "players", 4, 4).map((name) => readText(name, "players"));
  const hands = readList(game.hands, "hands", 1, 100000).map(readHand);
  return {
    id: readText(game.id, "id"),
    board: readNumber(game.board, "board", 0, INT32),
    leg: readNumber(game.leg, "leg", 0, 1),
    players,
    names: shortNames(players),
    ...readRules(game.rules),
    hands,
    ending: readChoice(game.ending, "ending", ["target", "max-hands", "forfeit", "stopped"]),
    winner: readChoice(game.winning_partnership, "winning_partnership", [0, 1, null]),
    fault,
    review: game.chances && readReview(game, hands.length),
  };
}

function readReview({ chances, decisions }, hands) {
  const readDecision = (decision) => {
    const question = readChoice(decision?.question, "question", Object.keys(MOVES));
    const readMove = (name) => {
      if (typeof decision[name] === "string" && MOVES[question].test(decision[name])) return decision[name];
      throw new Error(`'${name}' must be a move`);
    };
    return {
      turn: readNumber(decision.turn, "turn", 1, INT32),
      hand: readNumber(decision.hand_number, "hand_number", 1, hands) - 1,
      seat: readNumber(decision.seat, "seat", 0, 3),
      question,
      move: decision.move === null ? null : readMove("move"),
      best: readMove("best"),
      loss: readShare(decision.loss, "loss"),
      chance: decision.chance === null ? null : readShare(decision.chance, "chance"),
      mistake: readChoice(decision.mistake, "mistake", [true, false]),
      reason: decision.reason === null ? null : readText(decision.reason, "reason"),
    };
  };
  return {
    chances: readList(chances, "chances", hands + 1, hands + 1).map((each) => readShare(each, "chances")),
    decisions: readList(decisions, "decisions", 0, 60 * hands).map(readDecision),
  };
}

// A record states a house rule only when it is in force.
function readRules(rules) {
  const target = readNumber(rules?.target, "target", 1, INT32);
  const house = HOUSE_RULES.filter((name) => name in rules);
  if (rules.spades_broken_by === "nothing") house.push("spades_broken_by");
  const deficit = readNumber(rules.blind_nil_deficit ?? 100, "blind_nil_deficit", 0, INT32);
  return {
    target,
    byPartnerships:
      readChoice(rules.bidding_order, "bidding_order", ["clockwise", "partnerships"]) !== "clockwise",
    lowestClub: readChoice(rules.first_trick, "first_trick", ["lead", "lowest-club"]) !== "lead",
    blindNilDeficit: rules.blind_nil === true && rules.nil !== false ? deficit : Infinity,
    countsBags: rules.bag_limit !== 0,
    houseRules: house.map((name) =>
      readText(`${name}=${JSON.stringify(rules[name]).replaceAll('"', "")}`, name),
    ),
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
  const shown = value.slice(0, MAX_TEXT_LENGTH).replace(/\p{C}/gu, "\uFFFD");
  return value.length > MAX_TEXT_LENGTH ? `${shown}…` : shown;
}

function readNumber(value, name, least, most) {
  if (Number.isInteger(value) && least <= value && value <= most) return value;
  throw new Error(`'${name}' must be a whole number from ${least} to ${most}`);
}

function readShare(value, name) {
  if (typeof value === "number" && 0 <= value && value <= 1) return value;
  throw new Error(`'${name}' must be from 0 to 1`);
}

function readList(value, name, least, most) {
  if (Array.isArray(value) && least <= value.length && value.length <= most) return value;
  throw new Error(`'${name}' must be a list of ${least === most ? least : `${least} to ${most}`} items`);
}

function readChoice(value, name, choices) {
  if (choices.includes(value)) return value;
  throw new Error(`'${name}' must be one of ${choices.map(String).join(", ")}`);
}
