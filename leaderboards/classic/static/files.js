"use strict";
// Finding the games in a file, and saying what is wrong with the rest of it.

const MAX_FILE_MEGABYTES = 32;
const MAX_FILE_GAMES = 2000;

// The whole games at the start of a file, and notes on what was left out. It throws if there are none.
async function readFile(file) {
  const limit = MAX_FILE_MEGABYTES * 2 ** 20;
  const start = await file.slice(0, limit).text();
  const text = file.size > limit ? start.slice(0, start.lastIndexOf("\n") + 1) : start;
  const review = reviewIn(text);
  if (review) return { games: [readGame(review)], notes: [] };
  const [games, problems] = [[], []];
  let isLarge = file.size > limit;
  for (const { 0: line, index } of text.matchAll(/[^\s][^\n]*/g)) {
    const number = games.length + problems.length + 1;
    if (number > MAX_FILE_GAMES) {
      isLarge = true;
      break;
    }
    try {
      games.push(readGame(JSON.parse(line)));
    } catch (error) {
      const cause =
        error instanceof SyntaxError
          ? whyNotJson(line, !/\S/.test(text.slice(index + line.length)))
          : error.message;
      problems.push(`game ${number}: ${cause}`);
    }
  }
  if (!games.length) {
    throw new Error(
      otherKindOfFile(text) ?? problems[0] ?? `there is no game in its first ${MAX_FILE_MEGABYTES} MB`,
    );
  }
  const notes = [];
  if (problems.length) {
    const others = problems.length > 1 ? `, and ${problems.length - 1} more cannot be read` : "";
    notes.push(
      `Left out ${problems[0]}${others}. The ${counted(games.length, "whole game")} can be watched.`,
    );
  }
  if (isLarge)
    notes.push(`This is a large file, so only its first ${counted(games.length, "game")} are listed.`);
  return { games, notes };
}

// What `arena review GAME --format json` prints is one game, on many lines.
function reviewIn(text) {
  try {
    const whole = JSON.parse(text);
    return whole.chances && whole;
  } catch {
    return null;
  }
}

function whyNotJson(line, isLast) {
  if (!line.startsWith("{")) return "it is not JSON";
  return isLast ? "the file is cut short in the middle of it" : "it is damaged, or cut short";
}

function otherKindOfFile(text) {
  if (/[\0\uFFFD]/.test(text.slice(0, 1000))) {
    return "it is not UTF-8 text; unpack it if it is packed, or save it as UTF-8";
  }
  try {
    if (JSON.parse(text).standings) return "it holds a league’s standings, and no games";
    if (JSON.parse(text).worst) return "it is the review of a bot; add --page DIR to that command to watch it";
    return /\S\s*\n\s*\S/.test(text)
      ? "it is one JSON document, where a record has one game on each line"
      : null;
  } catch {
    return null;
  }
}

// A board is its two games by leg, of which a file may hold only one.
function boardsOf(games) {
  const pairs = [];
  for (const game of games) {
    const last = pairs.at(-1);
    if (game.leg === 1 && last && !last[1] && last[0].id.slice(0, -1) === game.id.slice(0, -1))
      last[1] = game;
    else pairs.push(game.leg ? [undefined, game] : [game, undefined]);
  }
  return pairs.map((byLeg) => {
    const present = byLeg.filter(Boolean);
    const { board, leg, names } = present[0];
    const sides = `${sideName(names, 0)} against ${sideName(names, 1)}`;
    const title = `Board ${board}, ${sides}: ${present.map(resultWords).join("; ")}`;
    return { title, leg, hand: 0, games: byLeg, isFromFile: true };
  });
}
