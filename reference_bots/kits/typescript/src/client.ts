// Talks to the referee. You need not read this.

import { join } from "node:path";
import { inspect } from "node:util";
import { credentials, loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import type { ProtoGrpcType } from "../generated/spades";
import type { Answer } from "../generated/spades/v1/Answer";
import type { RefereeMessage__Output } from "../generated/spades/v1/RefereeMessage";
import type { Turn__Output } from "../generated/spades/v1/Turn";
import type { Position } from "./cards";
import * as strategy from "./strategy";

const REVISION = 2;
const MAX_TABLES = 256;
const ERROR_CHARACTERS = 2000;

function decide(turn: Turn__Output, rules: Position["rules"]): Answer {
  const position = { view: turn.view as Position["view"], rules, seed: turn.seed, legalBids: turn.bid?.legalBids ?? [] };
  if (turn.play) return { card: strategy.play(position, turn.play.legal) };
  if (turn.bid) return { bid: wholeNumber(strategy.bid(position)) };
  if (turn.blindNil) return { blindNil: strategy.blindNil(position) };
  if (turn.passCards) return { cards: { cards: strategy.passCards(position) } };
  if (turn.returnCards) return { cards: { cards: strategy.returnCards(position) } };
  throw new Error("this bot does not know the question");
}

// The encoder would turn 0.9 or NaN into a nil bid in silence.
function wholeNumber(bid: number): number {
  if (!Number.isInteger(bid)) throw new TypeError(`bid() returned ${bid}, but must return a whole number`);
  return bid;
}

function answer(turn: Turn__Output, rules: Position["rules"]): Answer {
  try {
    return { table: turn.table, ...decide(turn, rules) };
  } catch (error) {
    console.error(error);
    return { table: turn.table, error: { text: inspect(error).slice(0, ERROR_CHARACTERS).toWellFormed() } };
  }
}

function quit(reason: string): never {
  console.error(reason);
  process.exit(1);
}

const address =
  process.env.ARENA_ADDRESS ??
  quit("ARENA_ADDRESS is not set, because the arena starts a bot. Try: arena match . greedy");
const definition = loadSync(join(__dirname, "../../spades.proto"), { enums: String, defaults: true, oneofs: true });
const { RefereeService } = (loadPackageDefinition(definition) as unknown as ProtoGrpcType).spades.v1;
// With the default, a proxy variable in the environment would capture loopback traffic.
const referee = new RefereeService(address, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
const stream = referee.play();

let rules: Position["rules"];
stream.on("data", ({ welcome, request }: RefereeMessage__Output) => {
  if (welcome?.rules) rules = welcome.rules;
  if (request) {
    stream.write({ reply: { requestId: request.id, answers: request.turns.map((turn) => answer(turn, rules)) } });
  }
});
stream.on("error", (error) => quit(`The referee at ${address} ended the stream with ${error.message}`));
stream.on("end", () => referee.close());
stream.write({ hello: { token: process.env.ARENA_TOKEN, revision: REVISION, maxTables: MAX_TABLES } });
