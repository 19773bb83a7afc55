"use strict";
// The position, kept in the page's address so that it can be sent to someone.

let addressTimer = null;

// Browsers limit how often an address may change, and a held key would pass that limit.
function writeAddressSoon() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 200);
}

function writeAddress() {
  if (!view.board) return;
  const game = view.board.games[view.leg];
  const fields = new URLSearchParams({ game: game.id });
  // Any match between the same two names has the same ids, so a file's game needs more to tell it apart.
  if (view.board.isFromFile) fields.set("file", fingerprint(game));
  fields.set("hand", view.hand + 1);
  fields.set("step", view.step);
  if (view.seat !== null) fields.set("seat", view.seat);
  if (view.both) fields.set("both", 1);
  history.replaceState(null, "", `#${fields}`);
}

// The 32-bit FNV-1a hash (Fowler, Noll and Vo) of all that was read of the game.
function fingerprint(game) {
  let hash = 0x811c9dc5;
  for (const character of JSON.stringify(game)) hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193);
  return (hash >>> 0).toString(16);
}

const addressFields = () => new URLSearchParams(location.hash.slice(1));

// Shows the position that the address names, and returns whether its game was among these boards.
function showAddress(among) {
  const fields = addressFields();
  const number = (name) => Number.parseInt(fields.get(name), 10) || 0;
  const isWanted = (game) =>
    game?.id === fields.get("game") && (!fields.has("file") || fingerprint(game) === fields.get("file"));
  const board = among.find(({ games }) => games.some(isWanted));
  if (!board) return false;
  const seat = SEATS.find((each) => String(each) === fields.get("seat")) ?? null;
  const leg = board.games.findIndex(isWanted);
  const reviewed = decisionsOf(board.games[leg], null).find(({ turn }) => turn === number("turn"));
  const { hand, step } = reviewed ?? { hand: number("hand") - 1, step: number("step") };
  show({ board, leg, seat, both: fields.has("both"), hand, step });
  return true;
}

// When the game is not here, no other takes its place: the address waits for the file that holds it.
function followAddress() {
  const fields = addressFields();
  tell("");
  if (showAddress(boards)) return;
  if (boards.length && !fields.has("game")) return view.board || openBoard(boards[0]);
  showNothing();
  // The boards on show come and go, but a server has a page for every game.
  const everyGame = byId("games").dataset.everyGame;
  if (everyGame && fields.get("game") && !fields.has("file"))
    location.replace(`${everyGame}${encodeURIComponent(fields.get("game"))}${location.hash}`);
  else if (fields.has("file"))
    tell("This game came from a file. Open that file, and you will be back at this position.");
  else if (fields.has("game"))
    tell("That game is not on this site. Open a file that holds it, or choose a board.");
  else tell("This site has no games to show. Open a file to watch one.");
}
