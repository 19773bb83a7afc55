"use strict";
// What the viewer is showing, and the ways that it can change.

const PLAY_MILLISECONDS = 800;
const byId = (id) => document.getElementById(id);
const boards = PUBLISHED_BOARDS.map((board) => ({
  ...board,
  games: board.games.map((game) => game && readGame(game)),
}));
const view = { board: null, leg: 0, both: false, seat: null, hand: 0, step: 0 };
let playing = null;

const shownGames = () => (view.both ? view.board.games : [view.board.games[view.leg]]);
const shownMistakes = () => shownGames().flatMap((game) => mistakesOf(game, view.seat));
const handCount = () => Math.max(...shownGames().map((game) => game.hands.length));

function stepsOf(hand) {
  const positions = shownGames().flatMap((game) => (game.hands[hand] ? positionsOf(game, hand, null) : []));
  return [...new Set(positions.map(({ step }) => step))].sort((a, b) => a - b);
}

// A game that is already over, even in the middle of this hand, stays at its end while the other plays on.
function positionIn(game) {
  const number = Math.min(view.hand, game.hands.length - 1);
  const positions = positionsOf(game, number, view.seat);
  const isPastForfeit = game.fault && positions.at(-1).isEnd && view.step > positions.at(-2).step;
  if (number < view.hand || isPastForfeit) return positions.at(-1);
  return positions.findLast(({ step }) => step <= view.step);
}

function show(changes) {
  Object.assign(view, changes);
  const hasBoth = view.board.games.every(Boolean);
  view.both &&= hasBoth;
  view.hand = Math.max(0, Math.min(view.hand, handCount() - 1));
  const steps = stepsOf(view.hand);
  view.step = steps.findLast((step) => step <= view.step) ?? STEP.deal;

  const positions = shownGames().map(positionIn);
  drawGames(positions);
  const verdicts = drawReviews(positions);
  const where = `Hand ${view.hand + 1} of ${handCount()}, ${stepWords(view.step)}`;
  byId("where").textContent = where;
  Object.assign(byId("verdict"), { textContent: verdicts.join(" "), hidden: !verdicts.length });
  const said = positions.map((position) => position.said).join(" In the second game: ");
  byId("narration").textContent = [said, ...verdicts].join(" ");
  Object.assign(byId("step"), {
    max: steps.length - 1,
    value: steps.indexOf(view.step),
    ariaValueText: where,
  });
  byId("board").value = boards.indexOf(view.board);
  byId("leg").value = view.both ? "both" : view.leg;
  byId("leg").disabled = !hasBoth;
  byId("seat").value = view.seat ?? "";
  byId("controls").hidden = false;
  byId("next-mistake").hidden = byId("mistake-keys").hidden = !shownMistakes().length;
  writeAddressSoon();
}

function showNothing() {
  view.board = null;
  play(false);
  byId("games").replaceChildren();
  byId("board").selectedIndex = -1;
  byId("controls").hidden = true;
}

// A sheet is redrawn only when it changes, so stepping leaves its scrolling and focus alone.
function drawGames(positions) {
  const [games, holder] = [shownGames(), byId("games")];
  holder.classList.toggle("both", view.both);
  if (
    games.length !== holder.children.length ||
    games.some((game, place) => holder.children[place].game !== game)
  ) {
    const parts = ({ review }) =>
      ["stage", review && "panel review", "panel sheet"]
        .filter(Boolean)
        .map((name) => element("div", { class: name }));
    holder.replaceChildren(
      ...games.map((game) => Object.assign(element("section", { class: "game" }, ...parts(game)), { game })),
    );
  }
  positions.forEach((position, place) => {
    const { firstChild: stage, lastChild: sheet } = holder.children[place];
    stage.replaceChildren(...drawStage(games[place], position));
    const known = view.seat === null ? Infinity : position.number + (position.step === STEP.score);
    if (sheet.number === position.number && sheet.known === known) return;
    const hadFocus = sheet.contains(document.activeElement);
    Object.assign(sheet, { number: position.number, known });
    sheet.replaceChildren(...drawSheet(games[place], position.number, known));
    const [row, scroller] = [sheet.querySelector("[aria-current]"), sheet.querySelector(".scroll")];
    scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
    if (hadFocus) row.querySelector("button").focus({ preventScroll: true });
  });
}

// Returns the mistakes of this step, in words.
function drawReviews(positions) {
  return shownGames().flatMap((game, place) => {
    if (!game.review) return [];
    const [stage, panel] = byId("games").children[place].children;
    const goTo = ({ hand, step }) => show({ hand, step });
    panel.replaceChildren(...drawReview(game, positions[place], view.seat, goTo));
    return markMistakes(stage, game, positions[place], view.seat);
  });
}

// After the last mistake comes the first again.
function moveToMistake(direction) {
  const inOrder = shownMistakes().sort((a, b) => direction * (timeOf(a) - timeOf(b)));
  const next = inOrder.find((each) => direction * (timeOf(each) - timeOf(view)) > 0) ?? inOrder[0];
  if (!next) return;
  show({ hand: next.hand, step: next.step });
  byId("games").scrollIntoView(); // Or the verdict may cover South's cards.
}

// Returns whether there was a step to go to.
function move(direction, isStop = () => true) {
  const ahead = stepsOf(view.hand).filter((step) => direction * (step - view.step) > 0 && isStop(step));
  const hand = view.hand + direction;
  if (ahead.length) show({ step: ahead.at(direction > 0 ? 0 : -1) });
  else if (hand >= 0 && hand < handCount()) show({ hand, step: direction > 0 ? STEP.deal : STEP.score });
  else return false;
  return true;
}

function play(on) {
  clearInterval(playing);
  playing = on ? setInterval(() => move(1) || play(false), PLAY_MILLISECONDS) : null;
  byId("play").ariaPressed = String(on);
}

function openBoard(board) {
  show({ board, leg: board.leg, hand: board.hand, step: STEP.deal });
}

function listBoards() {
  byId("board").replaceChildren(
    ...boards.map((board, place) => element("option", { value: place }, board.title)),
  );
}

function tell(message) {
  Object.assign(byId("message"), { textContent: message, hidden: !message });
}

async function openFile(file) {
  try {
    const { games, notes } = await readFile(file);
    const itsBoards = boardsOf(games);
    const isAwaited = !view.board && addressFields().has("game");
    boards.splice(PUBLISHED_BOARDS.length, Infinity, ...itsBoards);
    listBoards();
    if (!isAwaited) {
      openBoard(itsBoards[0]);
    } else if (!showAddress(itsBoards)) {
      showNothing();
      notes.unshift(
        "This file does not hold the game that you were watching. Open another, or choose a board.",
      );
    }
    tell(notes.join(" "));
  } catch (error) {
    tell(
      `Cannot open ${readText(file.name, "name")}: ${error.message}. Choose a file from --record or arena export.`,
    );
  }
}
