"use strict";
// Drawing a person's table with the viewer's parts, and moving its cards.

const MILLISECONDS = { card: 260, thinking: 330, bid: 650, trick: 1000, gathering: 380, dealing: 45 };
const NO_TRICK = { plays: [], winner: null };
const NARRATED_LINES = 60;

const part = (id) => document.getElementById(id);
const paced = (name) => MILLISECONDS[name] * Number(part("pace").value);
const pause = (name) => paced(name) && new Promise((resolve) => setTimeout(resolve, paced(name)));
const handButtons = () => [...part("hand").children];
const plateOf = (game, seat) => part("felt").querySelector(`.seat-${placeOf(seat, { bottom: game.seat })} .plate`);
let onTable = null;

function announce(words) {
  part("narration").append(element("p", {}, words));
  if (part("narration").children.length > NARRATED_LINES) part("narration").firstChild.remove();
}

function say(words, isForYou = false) {
  part("said").textContent = words;
  part("said").classList.toggle("for-you", isForYou);
  announce(words);
}

// The game and a position, in the shapes that the viewer draws.
function asInViewer(game, position) {
  const names = shortNames(game.players).with(game.seat, "You");
  return [
    { players: game.players, names, countsBags: game.bag_limit > 0, nilTricksCount: game.nil_tricks_count },
    {
      ...position,
      bottom: game.seat,
      isBidding: position.bids.includes(null),
      held: position.counts.map((count) => Array(count).fill(null)),
      blindSeat: position.blind_seat,
      toMove: position.to_move,
      trick: position.trick.plays,
      winning: position.trick.winner,
    },
  ];
}

function drawTable(game, position) {
  const [named, seen] = asInViewer(game, position);
  const others = [1, 2, 3].map((offset) => (game.seat + offset) % 4);
  onTable = position;
  part("scores").replaceChildren(
    ...[game.seat % 2, 1 - (game.seat % 2)].map((side) => drawOwnScore(named, seen, side)),
  );
  part("seats").replaceChildren(...others.map((seat) => drawSeat(named, seen, seat)), drawTrick(seen));
  part("own-plate").className = `seat-2 side-${game.seat % 2}`;
  part("own-plate").replaceChildren(drawPlate(named, seen, game.seat));
  drawLastTrick(game, position.last_trick);
  drawHand(game, position);
  drawScoreSheet(game, position.number + (position.event === "score"));
}

// The viewer's score, with the person named first, and the contract in place of the seats.
function drawOwnScore(named, seen, side) {
  const [score, { bids, tricks, bottom }] = [drawScore(named, seen, side), seen];
  const isBid = bids[side] !== null && bids[side + 2] !== null;
  const counting = (seat) => (bids[seat] || named.nilTricksCount ? tricks[seat] : 0);
  const contract = isBid && `${counting(side) + counting(side + 2)} of ${bids[side] + bids[side + 2]}`;
  const facts = [named.countsBags && counted(seen.bags[side], "bag"), contract];
  if (side === bottom % 2) score.querySelector("b").textContent = `You + ${named.names[partnerOf(bottom)]}`;
  score.querySelector("small").textContent = facts.filter(Boolean).join(" · ") || "\u00A0";
  return score;
}

function drawLastTrick(game, trick) {
  Object.assign(part("last-trick"), { hidden: !trick, ariaLabel: trick && `Last trick: ${trickWords(game, trick)}` });
  if (!trick) return;
  const cards = drawTrick({ trick: trick.plays, winning: trick.winner, bottom: game.seat });
  part("last-trick").replaceChildren(cards, element("small", {}, "Last trick"));
}

function drawScoreSheet(game, known) {
  if (part("sheet").known === known) return;
  part("sheet").known = known;
  const row = (hand, number) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, number + 1),
      ...drawSheetCells({ ...hand, blindSeat: hand.blind_seat }),
    );
  part("sheet-title").textContent = `Score, to ${game.target}`;
  part("sheet").replaceChildren(drawSheetTable(game.sheet.slice(0, known).map(row)));
  part("sheet").firstChild.scrollTop = part("sheet").firstChild.scrollHeight;
}

// A card keeps its button for as long as it is held, so that it slides to its new place and keeps the focus.
function drawHand(game, { cards, counts, received }) {
  const wanted = cards.length ? laidOut(cards) : Array(counts[game.seat]).fill(null);
  for (const button of handButtons()) if (!cards.includes(button.value)) button.remove();
  wanted.forEach((card, place) => {
    if (card && part("hand").children[place]?.value === card) return;
    const label = card ? cardWords(card) : "face-down card";
    const attributes = { type: "button", value: card ?? "", tabindex: place ? -1 : 0, "aria-label": label };
    const button = element("button", { ...attributes, "aria-disabled": true }, drawCard(card, ""));
    part("hand").insertBefore(button, part("hand").children[place] ?? null);
  });
  for (const button of handButtons()) button.firstChild.classList.toggle("received", received.includes(button.value));
  spreadHand();
}

// Cards that cannot be played close up, which leaves more of the others for a finger.
function spreadHand() {
  const buttons = handButtons();
  const widths = buttons.slice(0, -1).map((button) => (button.classList.contains("barred") ? 0.72 : 1));
  const total = widths.reduce((sum, width) => sum + width, 0);
  part("hand").style.setProperty("--gaps", widths.length);
  let before = 0;
  buttons.forEach((button, place) => {
    button.style.setProperty("--along", total ? before / total - 0.5 : 0);
    before += widths[place];
  });
}

// Keyframes for a card that is over `other`, in place of where it is.
function over(card, other) {
  const [from, to] = [card.getBoundingClientRect(), other];
  const [x, y] = [to.x + to.width / 2 - from.x - from.width / 2, to.y + to.height / 2 - from.y - from.height / 2];
  return `translate(${x}px, ${y}px)`;
}

async function glide(card, keyframes, name, more = {}) {
  if (!paced(name) || document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const timing = { duration: paced(name), easing: "cubic-bezier(0.2, 0.7, 0.3, 1)", fill: "both", ...more };
  const animation = card.animate(keyframes, timing);
  // Not `animation.finished`, which a browser holds back in a tab that is out of sight.
  await new Promise((resolve) => setTimeout(resolve, timing.duration + (timing.delay ?? 0)));
  animation.cancel();
}

async function showCard(game, position) {
  const { seat, card } = position.trick.plays.at(-1);
  const isThere = onTable?.trick.plays.some((play) => play.card === card) ?? true;
  if (!isThere && seat !== game.seat && onTable.trick.plays.length) await pause("thinking");
  const source = handButtons().find((button) => button.value === card) ?? plateOf(game, seat);
  const from = source?.getBoundingClientRect();
  drawTable(game, position);
  if (isThere) return;
  const played = part("seats").querySelector(`.trick [data-card="${card}"]`);
  const start = { transform: `${over(played, from)} scale(${seat === game.seat ? 1 : 0.5}) rotate(-12deg)` };
  await glide(played, [start, { transform: "none" }], "card");
}

async function gatherTrick(game, position) {
  await pause("trick");
  const to = plateOf(game, position.trick.winner).getBoundingClientRect();
  const gather = (card) =>
    glide(card, [{ transform: "none" }, { transform: `${over(card, to)} scale(0.4)`, opacity: 0 }], "gathering", {
      easing: "ease-in",
    });
  await Promise.all([...part("seats").querySelectorAll(".trick .card")].map(gather));
  drawTable(game, { ...position, trick: NO_TRICK, last_trick: position.trick });
}

function dealCards() {
  const middle = part("felt").getBoundingClientRect();
  const deal = ({ firstChild: card }, place) =>
    glide(card, [{ transform: `${over(card, middle)} scale(0.5)`, opacity: 0 }, { transform: "none" }], "card", {
      delay: place * paced("dealing"),
    });
  return Promise.all(handButtons().map(deal));
}

async function showPosition(game, position) {
  if (position.event === "play") await showCard(game, position);
  else drawTable(game, position);
  say(eventWords(game, position));
  if (position.event === "deal") await dealCards();
  else if (position.trick.winner !== null) await gatherTrick(game, position);
  else if (!["play", "score"].includes(position.event)) await pause("bid");
}
