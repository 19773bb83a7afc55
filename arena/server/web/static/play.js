"use strict";
// A person's game, from the first request to the result. The server holds the game, and this only shows it.

const RETRY_MILLISECONDS = 2000;
const CONFLICT = 409;
const { address: GAME_ADDRESS, guard: FORM_GUARD } = part("game").dataset;

// The server's answer. A refusal has `reason` and `status`, and if the server is away there is neither.
async function request(path, fields) {
  const posted = fields && { method: "POST", body: new URLSearchParams({ guard: FORM_GUARD, ...fields }) };
  try {
    const response = await fetch(`${GAME_ADDRESS}/${path}`, { headers: { Accept: "application/json" }, ...posted });
    return { ...(await response.json()), status: response.status };
  } catch {
    return {};
  }
}

const sentence = (reason) => `${reason[0].toUpperCase()}${reason.slice(1)}.`;

// After a request that failed, the game is wherever the server says that it is.
async function recover(failure) {
  if (failure.reason && failure.status !== CONFLICT) {
    say(sentence(failure.reason), true);
    part("said").textContent = "";
    await offer("", "The game is waiting", [element("p", {}, sentence(failure.reason))], [["again", "Try again"]]);
    location.reload();
    return new Promise(() => {});
  }
  if (!failure.reason) {
    const words = "The server is not answering. Your game is safe, and will go on by itself.";
    if (part("said").textContent !== words) say(words);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
  onTable = null;
  return request("position");
}

// The person's card leaves their hand at once, however long the bots then take.
function showOwnCard(game, card) {
  return showCard(game, {
    ...onTable,
    cards: onTable.cards.filter((each) => each !== card),
    counts: onTable.counts.with(game.seat, onTable.cards.length - 1),
    trick: { plays: [...onTable.trick.plays, { seat: game.seat, card }], winner: null },
    to_move: null,
  });
}

async function nextReply(game) {
  const move = game.asked ? await askMove(game) : "";
  const reply = request("moves", { at: game.at, move });
  part("said").textContent = "";
  if (game.asked?.question === "play") await showOwnCard(game, move);
  const slow = setTimeout(() => (part("said").textContent = "Waiting for the bots…"), 1000);
  return reply.finally(() => clearTimeout(slow));
}

async function playGame() {
  let game = await request("position");
  for (;;) {
    while (!game.positions) game = await recover(game);
    for (const position of game.positions) {
      await showPosition(game, position);
      const isLast = game.result && position === game.positions.at(-1);
      if (position.event === "score" && !isLast) await awaitNextHand(game, position);
    }
    if (game.result) return showResult(game);
    game = await nextReply(game);
  }
}

part("hint").addEventListener("click", async () => {
  const askedIn = turn;
  const { move, reason } = await request("hint");
  if (turn !== askedIn) return;
  if (move === undefined) say(sentence(reason ?? "the server is not answering"), true);
  else showHint(move);
});

try {
  part("pace").value = localStorage.getItem("pace") ?? "1";
  part("pace").addEventListener("change", ({ target }) => localStorage.setItem("pace", target.value));
} catch {
  // A browser that blocks storage forgets the pace.
}

playGame();
