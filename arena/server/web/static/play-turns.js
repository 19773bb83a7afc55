"use strict";
// Asking the person for a move. Each function here resolves to the move, as the server reads it.

const CARDS_TO_PASS = 2;
// While a move is awaited: its question, and what to do with a chosen card or a hint.
let turn = null;
let lastPointer = "";

const choiceButtons = () => [...part("question").querySelectorAll("button")];
const isOpen = (button) => !button.disabled && button.ariaDisabled !== "true";

// The focus is left alone while the person is busy beside the table.
function focusOn(button, always = false) {
  if (!button) return;
  if (part("hand").contains(button)) for (const each of handButtons()) each.tabIndex = each === button ? 0 : -1;
  if (always || !document.activeElement.closest("aside, header")) button.focus({ preventScroll: true });
}

function showPanel(kind, title, ...contents) {
  part("question").replaceChildren(element("h2", { id: "question-title" }, title), ...contents);
  Object.assign(part("question"), { hidden: false, className: `panel ${kind}` });
}

// `choices` are each a move and its words, and perhaps more attributes.
function offer(kind, title, contents, choices) {
  return new Promise((resolve) => {
    const buttons = choices.map(([value, words, attributes]) => {
      const button = element("button", { type: "button", value, ...attributes }, words);
      button.addEventListener("click", () => {
        part("question").hidden = true;
        resolve(button.value);
      });
      return button;
    });
    showPanel(kind, title, ...contents, element("div", { class: "answers" }, ...buttons));
    focusOn(buttons.find((button) => isOpen(button) && button.value !== "0") ?? buttons.find(isOpen));
  });
}

function askBlindNil(game) {
  const stakes = `Bid nil before you see your cards, to win or lose ${game.blind_nil_bonus}. You may then swap two cards with your partner.`;
  say("You may bid a blind nil.", true);
  return offer("", "Blind nil?", [element("p", {}, stakes)], [
    ["no", "See my cards"],
    ["yes", "Bid blind nil"],
  ]);
}

function askBid(game) {
  const partners = onTable.bids[partnerOf(game.seat)];
  const choices = Array.from({ length: 14 }, (_, bid) => [
    bid,
    bid || "Nil",
    game.asked.bids.includes(bid) ? {} : { disabled: "" },
  ]);
  announce(`You hold ${laidOut(onTable.cards).map(cardWords).join(", ")}.`);
  say(`Your bid.${partners === null ? "" : ` Your partner bid ${partners || "nil"}.`}`, true);
  return offer("bids", "How many tricks?", [], choices);
}

function askExchange(game) {
  const isFirst = game.asked.question === "pass_cards";
  const choices = [["", isFirst ? "Pass them" : "Give them back", { class: "main", disabled: "" }]];
  const answer = offer("", "Choose two cards", [], isFirst ? [...choices, ["none", "Pass none"]] : choices);
  const [send] = choiceButtons();
  let chosen = [];
  turn.choose = (button) => {
    chosen = chosen.includes(button) ? chosen.filter((each) => each !== button) : [...chosen, button].slice(-CARDS_TO_PASS);
    for (const each of handButtons()) each.ariaPressed = String(chosen.includes(each));
    Object.assign(send, { disabled: chosen.length < CARDS_TO_PASS, value: chosen.map(({ value }) => value).join(" ") });
    if (!send.disabled) focusOn(send);
  };
  for (const button of handButtons()) Object.assign(button, { ariaDisabled: "false", ariaPressed: "false" });
  if (isFirst) say("Pass two cards to your partner, or none.", true);
  else say(`Give two back. You were passed ${cardsWords(onTable.received)}.`, true);
  focusOn(handButtons()[0]);
  return answer;
}

function askCard(game) {
  const legal = game.asked.cards;
  if (onTable.cards.length === 1) return legal[0];
  for (const button of handButtons()) {
    button.ariaDisabled = String(!legal.includes(button.value));
    button.classList.toggle("barred", !legal.includes(button.value));
  }
  spreadHand();
  const waits = !onTable.spades_broken && onTable.cards.some((card) => card[1] === "S" && !legal.includes(card));
  say(onTable.trick.plays.length ? "Your turn." : `Your lead.${waits ? " Spades are not broken." : ""}`, true);
  focusOn(handButtons().find(isOpen));
  return new Promise((resolve) => {
    turn.choose = (button, isTouched) => {
      if (!isOpen(button)) return say(refusalWords(game, onTable), true);
      // A finger is wider than a card's corner, so its first tap only raises the card.
      if (!isTouched || legal.length === 1 || button.classList.contains("raised")) return resolve(button.value);
      for (const each of handButtons()) each.classList.toggle("raised", each === button);
      say(`Tap the ${cardWords(button.value)} again to play it.`, true);
    };
  });
}

async function askMove(game) {
  const { question } = game.asked;
  turn = { question, choose: () => {} };
  part("hint").disabled = false;
  const move = await ({ blind_nil: askBlindNil, bid: askBid, play: askCard }[question] ?? askExchange)(game);
  turn = null;
  part("hint").disabled = true;
  for (const button of handButtons()) Object.assign(button, { className: "", ariaDisabled: "true", ariaPressed: null });
  return move;
}

function showHint(move) {
  const answers = typeof move === "boolean" ? [move ? "yes" : "no"] : [move].flat().map(String);
  const buttons = [...handButtons(), ...(part("question").hidden ? [] : choiceButtons())];
  const hinted = buttons.filter(({ value }) => (answers.length ? answers : ["none"]).includes(value));
  for (const button of hinted) button.classList.add("hinted");
  if (turn.question === "play") for (const each of handButtons()) each.classList.toggle("raised", each === hinted[0]);
  say(hintWords(turn.question, move), true);
  focusOn(hinted[0], true);
}

function drawHandResult(game, number) {
  const [hand, before] = [game.sheet[number], game.sheet[number - 1]?.scores ?? [0, 0]];
  const sides = [game.seat % 2, 1 - (game.seat % 2)];
  const row = (name, figure) =>
    element("tr", {}, element("th", { scope: "row" }, name), ...sides.map((side) => element("td", {}, ...[figure(side)].flat())));
  const points = (side) => [
    signed(hand.scores[side] - before[side]),
    ...scoreNotes(game, number, side).map((note) => element("small", {}, note)),
  ];
  const heading = (side, place) => element("th", { scope: "col", class: `side-${side}` }, place ? "They" : "We");
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, element("td", {}), ...sides.map(heading))),
    element(
      "tbody",
      {},
      row("Bid", (side) => [side, side + 2].map((seat) => hand.bids[seat] || "nil").join(" + ")),
      row("Took", (side) => `${hand.tricks[side]} + ${hand.tricks[side + 2]}`),
      row("Points", points),
      ...(game.bag_limit ? [row("Bags", (side) => `${hand.bags[side]} of ${game.bag_limit}`)] : []),
      row("Score", (side) => minus(hand.scores[side])),
    ),
  );
}

function announceScore(game, { scores, bags }) {
  const words = (side) => `${minus(scores[side])}${game.bag_limit ? ` with ${counted(bags[side], "bag")}` : ""}`;
  announce(`We have ${words(game.seat % 2)}, and they have ${words(1 - (game.seat % 2))}.`);
}

function awaitNextHand(game, position) {
  announceScore(game, position);
  const result = drawHandResult(game, position.number);
  return offer("result", `Hand ${position.number + 1}`, [result], [["next", "Next hand", { class: "main" }]]);
}

function showResult(game) {
  const { fault, ending } = game.result;
  const lastHand = fault || ending === "stopped" ? [] : [drawHandResult(game, game.sheet.length - 1)];
  const why = fault ? [element("p", {}, faultWords(game))] : [];
  drawTable(game, { ...onTable, to_move: null });
  showPanel("result", outcomeWords(game), ...why, ...lastHand, part("afterwards").content.cloneNode(true));
  part("leaving").hidden = true;
  say("The game is over.");
  announce(`${outcomeWords(game)} ${fault ? faultWords(game) : ""}`);
  announceScore(game, onTable);
  focusOn(choiceButtons()[0]);
}

function moveFocus(key) {
  const isInHand = part("hand").contains(document.activeElement) || part("question").hidden;
  const buttons = isInHand ? handButtons() : choiceButtons();
  const choices = buttons.some(isOpen) ? buttons.filter(isOpen) : buttons;
  const place = choices.indexOf(document.activeElement);
  const next = { ArrowLeft: Math.max(place, 0) - 1, ArrowRight: (place + 1) % choices.length, Home: 0, End: -1 };
  focusOn(choices.at(next[key]), true);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest?.("aside, header")) return;
  // A key that is held down would go on to play the next card, or to bid.
  if (event.repeat && ["Enter", " "].includes(key)) event.preventDefault();
  else if (key.toLowerCase() === "h") part("hint").click();
  else if (/^\d$/.test(key) && turn?.question === "bid") focusOn(choiceButtons()[key]);
  else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) {
    event.preventDefault();
    moveFocus(key);
  }
});
part("hand").addEventListener("pointerdown", ({ pointerType }) => (lastPointer = pointerType));
part("hand").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) turn?.choose(button, lastPointer === "touch");
  lastPointer = "";
});
