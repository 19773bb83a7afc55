"use strict";
// The viewer's state, and the controls, keys and address that change it.

const PLAY_MILLISECONDS = 800;
const byId = (id) => document.getElementById(id);
const boards = PUBLISHED_BOARDS.map((board) => ({ ...board, games: board.games.map(readGame) }));
const view = { board: null, leg: 0, both: false, seat: null, hand: 0, step: 0 };
let playing = null;
let addressTimer = null;

const shownGames = () => (view.both ? view.board.games : [view.board.games[view.leg]]);
const handCount = () => Math.max(...shownGames().map((game) => game.hands.length));

function stepsOf(hand) {
  const positions = shownGames().flatMap((game) => (game.hands[hand] ? positionsOf(game, hand, null) : []));
  return [...new Set(positions.map(({ step }) => step))].sort((a, b) => a - b);
}

// A game that is already over stays at its end while the other plays on.
function positionIn(game) {
  const number = Math.min(view.hand, game.hands.length - 1);
  return positionsOf(game, number, view.seat).findLast(({ step }) => number < view.hand || step <= view.step);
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
  const where = `Hand ${view.hand + 1} of ${handCount()}, ${stepWords(view.step)}`;
  byId("where").textContent = where;
  byId("narration").textContent = positions.map(({ said }) => said).join(" In the second game: ");
  Object.assign(byId("step"), { max: steps.length - 1, value: steps.indexOf(view.step), ariaValueText: where });
  byId("board").value = boards.indexOf(view.board);
  byId("leg").value = view.both ? "both" : view.leg;
  byId("leg").disabled = !hasBoth;
  byId("seat").value = view.seat ?? "";
  byId("controls").hidden = false;
  // Browsers limit how often an address may change, and a held key would pass that limit.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 200);
}

// A sheet is redrawn only when it changes, so stepping leaves its scrolling and focus alone.
function drawGames(positions) {
  const [games, holder] = [shownGames(), byId("games")];
  holder.classList.toggle("both", view.both);
  if (games.length !== holder.children.length || games.some((game, place) => holder.children[place].game !== game)) {
    const parts = () => [element("div", { class: "stage" }), element("div", { class: "panel sheet" })];
    holder.replaceChildren(...games.map((game) => Object.assign(element("section", { class: "game" }, ...parts()), { game })));
  }
  positions.forEach((position, place) => {
    const [stage, sheet] = holder.children[place].children;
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
  byId("board").replaceChildren(...boards.map((board, place) => element("option", { value: place }, board.title)));
}

function tell(message) {
  Object.assign(byId("message"), { textContent: message, hidden: !message });
}

async function openFile(file) {
  try {
    const { games, more } = await readFile(file);
    boards.splice(PUBLISHED_BOARDS.length, Infinity, ...boardsOf(games));
    listBoards();
    openBoard(boards[PUBLISHED_BOARDS.length]);
    tell(more ? `This is a large file, so only its first ${counted(games.length, "game")} are listed.` : "");
  } catch (error) {
    tell(`Cannot open ${readText(file.name, "name")}: ${error.message}. Choose a file from --record or arena export.`);
  }
}

function writeAddress() {
  const fields = new URLSearchParams({ game: view.board.games[view.leg].id, hand: view.hand + 1, step: view.step });
  if (view.seat !== null) fields.set("seat", view.seat);
  if (view.both) fields.set("both", 1);
  history.replaceState(null, "", `#${fields}`);
}

function followAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name) => Number.parseInt(fields.get(name), 10) || 0;
  const isWanted = (game) => game?.id === fields.get("game");
  const board = boards.find(({ games }) => games.some(isWanted));
  if (board) {
    const seat = SEATS.find((each) => String(each) === fields.get("seat")) ?? null;
    const leg = board.games.findIndex(isWanted);
    show({ board, leg, seat, both: fields.has("both"), hand: number("hand") - 1, step: number("step") });
  } else if (boards.length && !view.board) {
    openBoard(boards[0]);
  }
  if (!board && fields.has("game")) tell("That game is not on this site. Open a file that holds it.");
  else tell(boards.length ? "" : "This site has no games to show. Open a file to watch one.");
}

const ACTIONS = {
  "previous": () => move(-1),
  "next": () => move(1),
  "previous-trick": () => move(-1, endsTrick),
  "next-trick": () => move(1, endsTrick),
  "previous-hand": () => show({ hand: view.hand - (view.step === STEP.deal), step: STEP.deal }),
  "next-hand": () => show(view.hand + 1 < handCount() ? { hand: view.hand + 1, step: STEP.deal } : { step: STEP.score }),
  "play": () => play(!playing),
};
const KEYS = new Map([
  ["arrowleft", ({ shiftKey }) => ACTIONS[shiftKey ? "previous-trick" : "previous"]()],
  ["arrowright", ({ shiftKey }) => ACTIONS[shiftKey ? "next-trick" : "next"]()],
  ["[", ACTIONS["previous-hand"]],
  ["]", ACTIONS["next-hand"]],
  ["home", () => show({ hand: 0, step: STEP.deal })],
  ["end", () => show({ hand: Infinity, step: STEP.score })],
  ["p", ACTIONS.play],
  ["v", () => show({ seat: SEATS[(view.seat ?? -1) + 1] ?? null })],
  ["b", () => show({ both: !view.both })],
]);

// Left and right step even from a menu, which is where the focus is after choosing a board.
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isForMenu = event.target instanceof HTMLSelectElement && !key.startsWith("arrow");
  if (!view.board || !KEYS.has(key) || isForMenu || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS.get(key)(event);
});
for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("games").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) show({ hand: Number(target.value), step: STEP.deal });
});
byId("step").addEventListener("input", ({ target }) => show({ step: stepsOf(view.hand)[target.value] }));
byId("board").addEventListener("change", ({ target }) => {
  tell("");
  openBoard(boards[target.value]);
});
byId("leg").addEventListener("change", ({ target: { value } }) => {
  if (view.board) show(value === "both" ? { both: true } : { both: false, leg: Number(value) });
});
byId("seat").addEventListener("change", ({ target: { value } }) => {
  if (view.board) show({ seat: value ? Number(value) : null });
});
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await openFile(target.files[0]);
  target.value = ""; // So that the same file can be chosen again, after the next match has rewritten it.
});
window.addEventListener("hashchange", followAddress);

play(false);
listBoards();
followAddress();
