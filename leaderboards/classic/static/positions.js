"use strict";
// The positions of a recorded hand. Every hand numbers its steps alike, and skips those that it lacks,
// so that a board's two games keep in step even when only one has a blind nil.

const STEP = { deal: 0, blindNil: 1, pass: 2, return: 3, firstBid: 4, firstCard: 8, score: 60 };

const biddersOf = (game, hand) =>
  (game.byPartnerships ? [1, 3, 2, 0] : [1, 2, 3, 0]).map((offset) => (hand.dealer + offset) % 4);

// What `viewer` (a seat, or null for everything) knows after each step. A hidden card is null.
function positionsOf(game, number, viewer) {
  const hand = game.hands[number];
  const before = game.hands[number - 1] ?? { scores: [0, 0], bags: [0, 0] };
  const now = {
    held: hand.deal.map(laidOut),
    received: [],
    bids: [null, null, null, null],
    blindSeat: null,
    tricks: [0, 0, 0, 0],
    trick: [],
    winning: null,
    scores: before.scores,
    bags: before.bags,
    dealer: hand.dealer,
    number,
  };
  const positions = [];
  const behind = Number(before.scores[1] < before.scores[0]);
  const bidders = biddersOf(game, hand);
  // Nobody picks up their cards until an offer of a blind nil has been answered.
  let faceDown = Math.abs(before.scores[0] - before.scores[1]) > game.blindNilDeficit;

  function keep(step, mover, said) {
    if (positions.length) positions.at(-1).toMove = mover;
    const isShown = (seat) => viewer === null || (seat === viewer && !faceDown);
    const held = now.held.map((cards, seat) => (isShown(seat) ? cards : cards.map(() => null)));
    positions.push({ ...structuredClone({ ...now, held }), step, said, toMove: null });
  }

  function give(step, giver, verb, cards) {
    if (!cards.length) return;
    now.held = now.held.map((held) => held.filter((card) => !cards.includes(card)));
    now.held[partnerOf(giver)] = laidOut([...now.held[partnerOf(giver)], ...cards]);
    now.received.push(...cards);
    const isKnown = viewer === null || viewer % 2 === giver % 2;
    keep(
      step,
      giver,
      `${SEAT_NAMES[giver]} ${verb} ${isKnown ? `the ${cards.map(cardWords).join(" and the ")}` : "two cards"}.`,
    );
  }

  keep(STEP.deal, null, `${SEAT_NAMES[hand.dealer]} deals hand ${number + 1}.`);
  if (hand.blindSeat !== null) {
    [faceDown, now.blindSeat, now.bids[hand.blindSeat]] = [false, hand.blindSeat, 0];
    const declined = hand.declines ? `${SEAT_NAMES[partnerOf(hand.blindSeat)]} declines a blind nil. ` : "";
    keep(STEP.blindNil, hand.blindSeat, `${declined}${SEAT_NAMES[hand.blindSeat]} bids blind nil.`);
    give(STEP.pass, hand.blindSeat, "passes", hand.passed);
    give(STEP.return, partnerOf(hand.blindSeat), "returns", hand.returned);
  } else if (hand.declines === 2) {
    faceDown = false;
    keep(
      STEP.blindNil,
      null,
      `${PARTNERSHIP_NAMES[behind]} decline a blind nil.`,
    );
  } else if (hand.declines) {
    // Its partner then forfeited, and did not answer.
    const seat = bidders.find((each) => each % 2 === behind);
    keep(STEP.blindNil, seat, `${SEAT_NAMES[seat]} declines a blind nil.`);
  }

  bidders.forEach((seat, place) => {
    if (hand.bids[seat] === null || seat === hand.blindSeat) return;
    now.bids[seat] = hand.bids[seat];
    keep(STEP.firstBid + place, seat, `${SEAT_NAMES[seat]} bids ${hand.bids[seat] || "nil"}.`);
  });

  hand.plays.forEach((card, place) => {
    const seat = now.held.findIndex((cards) => cards.includes(card));
    now.held[seat] = now.held[seat].filter((each) => each !== card);
    now.trick = [...(place % 4 ? now.trick : []), { seat, card }];
    now.winning = now.trick.length === 4 ? winningPlay(now.trick, game.lowestClub && place < 4).seat : null;
    let said = `${SEAT_NAMES[seat]} ${place % 4 ? "plays" : "leads"} the ${cardWords(card)}.`;
    if (now.winning !== null) {
      now.tricks[now.winning] += 1;
      said += ` ${SEAT_NAMES[now.winning]} takes the trick.`;
    }
    keep(STEP.firstCard + place, seat, said);
  });

  const isLast = number === game.hands.length - 1;
  if (isLast && game.fault) {
    keep(STEP.score, game.fault.seat, endingWords(game));
  } else {
    Object.assign(now, { trick: [], winning: null, scores: hand.scores, bags: hand.bags });
    const gains = [0, 1].map(
      (side) => `${PARTNERSHIP_NAMES[side]} ${signed(hand.scores[side] - before.scores[side])}`,
    );
    keep(STEP.score, null, `${gains.join(", ")}.${isLast ? ` ${endingWords(game)}` : ""}`);
  }
  positions.at(-1).isEnd = isLast;
  return positions;
}

const endsTrick = (step) =>
  step === STEP.deal || step === STEP.score || (step >= STEP.firstCard - 1 && step % 4 === 3);

function stepWords(step) {
  if (step === STEP.score) return "score";
  if (step >= STEP.firstCard) return `trick ${Math.floor((step - STEP.firstCard) / 4) + 1}`;
  return step === STEP.deal ? "deal" : "bidding";
}
