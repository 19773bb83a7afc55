"use strict";
// A game's review: the graph of the chance of winning, and each mistake with the better move.

const GRAPH = { width: 336, height: 132, margin: 7 };
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const timeOf = ({ hand, step }) => hand + step / (STEP.score + 1);

function stepOfDecision(game, { hand, seat, question, move }) {
  const played = game.hands[hand];
  if (move === null) return STEP.score;
  if (question === "play") return STEP.firstCard + played.plays.indexOf(move);
  if (question === "bid") return STEP.firstBid + biddersOf(game, played).indexOf(seat);
  if (question === "return_cards") return STEP.return;
  return question === "pass_cards" && played.passed.length ? STEP.pass : STEP.blindNil;
}

// With a `viewer`, only that seat's: another's better move would show a hidden card.
function decisionsOf(game, viewer) {
  return (game.review?.decisions ?? [])
    .filter(({ seat }) => viewer === null || seat === viewer)
    .map((decision) => ({ ...decision, step: stepOfDecision(game, decision) }));
}

const mistakesOf = (game, viewer) => decisionsOf(game, viewer).filter(({ mistake }) => mistake);

function moveWords(question, move) {
  if (question === "bid") return move === "nil" ? "nil" : `a bid of ${move}`;
  if (question === "blind_nil") return move === "yes" ? "a blind nil" : "looking at the cards";
  return move === "nothing" ? "passing nothing" : `the ${move.split(" ").map(cardWords).join(" and the ")}`;
}

function mistakeWords({ seat, question, best, loss, reason, turn }) {
  const better = `Better was ${moveWords(question, best)}.`;
  return `${SEAT_NAMES[seat]}’s mistake at turn ${turn} lost ${percent(loss)}. ${better} ${reason ?? ""}`.trim();
}

// Marks the mistakes of this step on a stage that is already drawn, and returns them in words.
function markMistakes(stage, game, position, viewer) {
  const here = mistakesOf(game, viewer).filter(
    ({ hand, step }) => hand === position.number && step === position.step,
  );
  for (const mistake of here) {
    const mark = (move, name) => {
      for (const card of stage.querySelectorAll("[data-card]"))
        if (move?.split(" ").includes(card.dataset.card)) card.classList.add(name);
    };
    mark(mistake.move, "mistaken");
    mark(mistake.best, "better");
    if (mistake.question === "bid") {
      const bid = element("span", { class: "better-bid" }, `Better: ${mistake.best}`);
      stage.querySelector(`.seat-${mistake.seat} .plate`).append(bid);
    }
  }
  return here.map(mistakeWords);
}

// North–South's chance at each deal, and in each trick the mean of what the seats that chose could tell.
function chancesOf(game, viewer) {
  const byTrick = new Map();
  for (const { hand, step, seat, chance, move } of decisionsOf(game, viewer)) {
    const time = timeOf({ hand, step: Math.max(step, STEP.firstBid) | 3 });
    if (move === null || chance === null) continue;
    byTrick.set(time, [...(byTrick.get(time) ?? []), seat % 2 ? 1 - chance : chance]);
  }
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const points = [...byTrick].map(([time, chances]) => [time, mean(chances)]);
  return [...game.review.chances.entries(), ...points].sort(([a], [b]) => a - b);
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function drawReview(game, position, viewer, goTo) {
  const { width, height, margin } = GRAPH;
  const [chances, mistakes, hands] = [chancesOf(game, viewer), mistakesOf(game, viewer), game.hands.length];
  const x = (time) => (margin + ((width - 2 * margin) * time) / hands).toFixed(1);
  const y = (chance) => (margin + (height - 2 * margin) * (1 - chance)).toFixed(1);
  const upright = (time, name) => shape("line", { class: name, x1: x(time), x2: x(time), y1: y(1), y2: y(0) });
  const chanceAt = (time) => (chances.find(([each]) => each >= time) ?? chances.at(-1))[1];
  const line = chances.map(([time, chance]) => `${x(time)},${y(chance)}`).join(" ");
  const now = timeOf({ hand: position.number, step: position.step });
  const standing = `North–South’s chance of winning: ${Math.round(100 * chanceAt(now))}%`;

  const mark = (mistake) => {
    const [time, side] = [timeOf(mistake), mistake.seat % 2];
    const r = (3 + Math.min(3.5, 20 * mistake.loss)).toFixed(1);
    const title = shape("title", {}, mistakeWords(mistake));
    const circle = shape("circle", { class: `mark side-${side}`, cx: x(time), cy: y(chanceAt(time)), r }, title);
    return Object.assign(circle, { mistake });
  };
  const graph = shape(
    "svg",
    { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Graph of ${standing}` },
    shape("polygon", { class: "share side-0", points: `${x(0)},${y(0)} ${line} ${x(hands)},${y(0)}` }),
    shape("polygon", { class: "share side-1", points: `${x(0)},${y(1)} ${line} ${x(hands)},${y(1)}` }),
    ...(hands <= 50 ? game.hands.map((_, hand) => upright(hand, "grid")) : []),
    shape("line", { class: "grid", x1: x(0), x2: x(hands), y1: y(0.5), y2: y(0.5) }),
    shape("polyline", { class: "chance", points: line }),
    upright(now, "now"),
    ...mistakes.map(mark),
  );
  graph.addEventListener("click", ({ target, clientX }) => {
    const box = graph.getBoundingClientRect();
    const across = (((clientX - box.left) / box.width) * width - margin) / (width - 2 * margin);
    const time = hands * Math.max(0, Math.min(0.9999, across));
    goTo(target.mistake ?? { hand: Math.floor(time), step: Math.floor((time % 1) * (STEP.score + 1)) });
  });

  const tally = (side) => {
    const theirs = mistakes.filter(({ seat }) => seat % 2 === side);
    const lost = theirs.length ? `, losing ${percent(theirs.reduce((sum, { loss }) => sum + loss, 0))}` : "";
    const words = `${PARTNERSHIP_NAMES[side]}: ${counted(theirs.length, "mistake")}${lost}`;
    return element("li", { class: `side-${side}` }, words);
  };
  const sides = [0, 1].filter((side) => decisionsOf(game, viewer).some(({ seat }) => seat % 2 === side));
  return [element("h2", {}, standing), graph, element("ul", { class: "tally" }, ...sides.map(tally))];
}
