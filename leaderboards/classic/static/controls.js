"use strict";
// The buttons, menus and keys. It is loaded last, and starts the viewer.

const ACTIONS = {
  previous: () => move(-1),
  next: () => move(1),
  "previous-trick": () => move(-1, endsTrick),
  "next-trick": () => move(1, endsTrick),
  "previous-hand": () => show({ hand: view.hand - (view.step === STEP.deal), step: STEP.deal }),
  "next-hand": () =>
    show(view.hand + 1 < handCount() ? { hand: view.hand + 1, step: STEP.deal } : { step: STEP.score }),
  "next-mistake": () => moveToMistake(1),
  play: () => play(!playing),
};
const KEYS = new Map([
  ["arrowleft", ({ shiftKey }) => ACTIONS[shiftKey ? "previous-trick" : "previous"]()],
  ["arrowright", ({ shiftKey }) => ACTIONS[shiftKey ? "next-trick" : "next"]()],
  ["[", ACTIONS["previous-hand"]],
  ["]", ACTIONS["next-hand"]],
  ["home", () => show({ hand: 0, step: STEP.deal })],
  ["end", () => show({ hand: Infinity, step: STEP.score })],
  ["m", ({ shiftKey }) => moveToMistake(shiftKey ? -1 : 1)],
  ["p", ACTIONS.play],
  ["v", () => show({ seat: SEATS[(view.seat ?? -1) + 1] ?? null })],
  ["b", () => show({ both: !view.both })],
]);

// The keys work even from a menu, which is where the focus is after a choice. Up and down stay the menu's.
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!view.board || !KEYS.has(key) || event.ctrlKey || event.metaKey || event.altKey) return;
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
// The link's own address would take the place of the position.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  byId("board").focus();
});
window.addEventListener("hashchange", followAddress);

play(false);
listBoards();
followAddress();
