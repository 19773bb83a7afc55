"use strict";
// Drawing a position and a score sheet. Strings only ever become text nodes.

const SHEET_ROWS = 100;

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function drawStage(game, position) {
  return [
    element("div", { class: "scores" }, ...[0, 1].map((side) => drawScore(game, position, side))),
    element(
      "div",
      { class: "felt" },
      ...SEATS.map((seat) => drawSeat(game, position, seat)),
      drawTrick(position),
    ),
    element("p", { class: `said${position.isEnd ? " end" : ""}` }, position.said),
  ];
}

function drawScore(game, position, side) {
  const bags = game.countsBags ? ` · ${counted(position.bags[side], "bag")}` : "";
  return element(
    "div",
    { class: `panel score side-${side}`, role: "group", "aria-label": PARTNERSHIP_NAMES[side] },
    element("b", { title: sideName(game.players, side) }, sideName(game.names, side)),
    element("span", { class: "points" }, minus(position.scores[side])),
    element("small", {}, `${side ? "E–W" : "N–S"}${bags}`),
  );
}

// Where a seat is drawn: 0 is the top, and then clockwise. A person who plays sits at the `bottom`.
const placeOf = (seat, { bottom = 2 }) => (seat - bottom + 6) % 4;

function drawSeat(game, position, seat) {
  const cards = position.held[seat];
  const description = cards.includes(null)
    ? counted(cards.length, "hidden card")
    : cards.map(cardWords).join(", ");
  const held = element(
    "div",
    { class: "held", role: "img", "aria-label": description || "no cards" },
    ...cards.map((card) => drawCard(card, position.received.includes(card) ? "received" : "")),
  );
  const classes = `seat seat-${placeOf(seat, position)} side-${seat % 2}`;
  return element(
    "div",
    { class: classes, role: "group", "aria-label": SEAT_NAMES[seat] },
    drawPlate(game, position, seat),
    held,
  );
}

function drawPlate(game, position, seat) {
  const [bid, taken] = [position.bids[seat], position.tricks[seat]];
  const bidWords = position.blindSeat === seat ? "blind nil" : bid || "nil";
  const tally = position.isBidding ? `bid ${bidWords}` : bid ? `${taken} of ${bid}` : `${taken} · ${bidWords}`;
  const dealer = element(
    "span",
    { class: "dealer", role: "img", "aria-label": "dealer", title: "Dealer" },
    "D",
  );
  return element(
    "div",
    { class: `plate${position.toMove === seat ? " to-move" : ""}` },
    element("span", { class: "compass" }, SEAT_NAMES[seat], position.dealer === seat ? dealer : ""),
    element("span", { class: "who", title: game.players[seat] }, game.names[seat]),
    element(
      "span",
      { class: `taken${bid === 0 && taken ? " failed" : ""}`, title: "Tricks taken, and the bid" },
      bid === null ? "no bid yet" : tally,
    ),
  );
}

function drawTrick(position) {
  const { trick, winning } = position;
  const description = trick.map(({ seat, card }) => `${SEAT_NAMES[seat]}, ${cardWords(card)}`).join("; ");
  return element(
    "div",
    { class: "trick", role: "img", "aria-label": `Trick: ${description || "no cards"}` },
    ...trick.map(({ seat, card }) =>
      drawCard(card, `from-${placeOf(seat, position)}${seat === winning ? " winning" : ""}`),
    ),
  );
}

function drawCard(card, classes) {
  if (card === null) return element("span", { class: "card back" });
  const { sign, red } = SUITS[card[1]];
  return element(
    "span",
    { class: `card ${red ? "red " : ""}${classes}`, "data-suit": sign, "data-card": card },
    element("span", {}, card[0].replace("T", "10")),
    element("span", {}, sign),
  );
}

// Only the first `known` hands are filled in. A very long game shows only the hands around this one.
function drawSheet(game, number, known) {
  const first = number - (number % SHEET_ROWS);
  const rows = game.hands
    .slice(first, first + SHEET_ROWS)
    .map((hand, place) => drawSheetRow(first + place < known ? hand : null, first + place, number));
  const result = known >= game.hands.length ? `Result: ${resultWords(game)}.` : "";
  const reason = result && !game.fault ? ` ${reasonWords(game)}` : "";
  const houseRules = game.houseRules.length ? `House rules: ${game.houseRules.join(", ")}. ` : "";
  return [
    element("h2", {}, `${game.leg ? "Second" : "First"} game, to ${game.target}`),
    element("p", { class: "result" }, result, reason),
    drawSheetTable(rows),
    element(
      "p",
      { class: "note" },
      houseRules,
      "N is nil, and B is blind nil.",
      element("code", {}, `Game ${game.id}`),
    ),
  ];
}

function drawSheetTable(rows) {
  const heading = (text, attributes) => element("th", { scope: "col", ...attributes }, text);
  const head = element(
    "thead",
    {},
    element(
      "tr",
      {},
      element("td", {}),
      ...PARTNERSHIP_NAMES.map((name, side) => heading(name, { colspan: 3, class: `side-${side}` })),
    ),
    element(
      "tr",
      {},
      ...["Hand", "Bid", "Took", "Score", "Bid", "Took", "Score"].map((text) => heading(text)),
    ),
  );
  return element(
    "div",
    { class: "scroll" },
    element("table", { "aria-label": "Score sheet" }, head, element("tbody", {}, ...rows)),
  );
}

function drawSheetCells(hand) {
  const bid = (seat) =>
    seat === hand.blindSeat ? "B" : hand.bids[seat] === 0 ? "N" : (hand.bids[seat] ?? "–");
  return [0, 1].flatMap((side) => [
    element("td", {}, `${bid(side)}+${bid(side + 2)}`),
    element("td", {}, `${hand.tricks[side]}+${hand.tricks[side + 2]}`),
    element("td", {}, element("b", {}, minus(hand.scores[side]))),
  ]);
}

function drawSheetRow(hand, number, current) {
  const cells = hand ? drawSheetCells(hand) : [element("td", { colspan: 6 })];
  const jump = element(
    "button",
    // Tab stops at one hand only, since the viewer's buttons come after the sheet.
    { type: "button", value: number, tabindex: number === current ? 0 : -1, "aria-label": `Go to hand ${number + 1}` },
    number + 1,
  );
  return element(
    "tr",
    number === current ? { "aria-current": "true" } : {},
    element("th", { scope: "row" }, jump),
    ...cells,
  );
}
