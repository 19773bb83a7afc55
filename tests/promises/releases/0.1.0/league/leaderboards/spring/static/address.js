"use strict";
// The position, kept in the page's address so that it can be sent to someone.

let addressTimer = null;

// Browsers limit how often an address may change, and a held key would pass that limit.
function writeAddressSoon() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 200);
}

function writeAddress() {
  const fields = new URLSearchParams({
    game: view.board.games[view.leg].id,
    hand: view.hand + 1,
    step: view.step,
  });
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
