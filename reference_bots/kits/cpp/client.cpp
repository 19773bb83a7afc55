// Talks to the referee, in JSON lines. You need not read this.
#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "json.h"
#include "position.h"

namespace {

constexpr std::string_view ranks = "23456789TJQKA", suits = "CDHS";
constexpr std::size_t error_characters = 2000;

long long number(const Json& json) { return std::stoll(std::string(json.text)); }

std::vector<int> numbers(const Json& json) {
    std::vector<int> result;
    for (const Json& item : json.items) result.push_back(number(item));
    return result;
}

Cards cards(const Json& json) {
    Cards result;
    for (const Json& name : json.items) {
        result.push_back({int(ranks.find(name.text[5])) + 2, Suit(suits.find(name.text[6]))});
    }
    return result;
}

Rules read_rules(const Json& json) {
    Rules rules;
    rules.target = number(json["target"]);
    rules.max_hands = number(json["max_hands"]);
    rules.nil_bonus = number(json["nil_bonus"]);
    rules.blind_nil_bonus = number(json["blind_nil_bonus"]);
    rules.nil_tricks_count = json["nil_tricks_count"].text == "true";
    rules.blind_nil = json["blind_nil"].text == "true";
    rules.bidding_order = json["bidding_order"].text;
    rules.first_trick = json["first_trick"].text;
    rules.spades_broken_by = json["spades_broken_by"].text;
    rules.bag_limit = number(json["bag_limit"]);
    rules.bag_penalty = number(json["bag_penalty"]);
    if (const Json* score = json.find("losing_score")) rules.losing_score = number(*score);
    rules.nil = json["nil"].text == "true";
    rules.blind_nil_deficit = number(json["blind_nil_deficit"]);
    rules.minimum_contract = number(json["minimum_contract"]);
    rules.ten_for_two_hundred = json["ten_for_two_hundred"].text == "true";
    rules.bidding = json["bidding"].text;
    return rules;
}

View read_view(const Json& json) {
    View view;
    view.seat = number(json["seat"]);
    view.dealer = number(json["dealer"]);
    view.hands_played = number(json["hands_played"]);
    view.hand = cards(json["hand"]);
    view.played = cards(json["played"]);
    view.current_trick = cards(json["current_trick"]);
    view.passed = cards(json["passed"]);
    view.returned = cards(json["returned"]);
    view.bids = numbers(json["bids"]);
    view.played_by = numbers(json["played_by"]);
    view.tricks_won = numbers(json["tricks_won"]);
    view.scores = numbers(json["scores"]);
    view.bags = numbers(json["bags"]);
    view.earlier_bids = numbers(json["earlier_bids"]);
    view.earlier_tricks_won = numbers(json["earlier_tricks_won"]);
    view.spades_broken = json["spades_broken"].text == "true";
    view.exchanged = json["exchanged"].text == "true";
    if (const Json* seat = json.find("blind_nil_seat")) view.blind_nil_seat = number(*seat);
    return view;
}

std::string named(Card card) {
    return Json::quoted(std::string("CARD_") + ranks.at(card.rank - 2) + suits.at(int(card.suit)));
}

std::string exchange(const Cards& cards) {
    std::string names;
    for (Card card : cards) names += (names.empty() ? "" : ",") + named(card);
    return R"("cards":{"cards":[)" + names + "]}";
}

std::string decide(const Json& turn, const Rules& rules) {
    const auto legal_bids = turn.find("bid") ? numbers(turn["bid"]["legal_bids"]) : std::vector<int>{};
    const Position position{read_view(turn["view"]), rules, std::uint32_t(number(turn["seed"])), legal_bids};
    if (turn.find("play")) return R"("card":)" + named(play(position, cards(turn["play"]["legal"])));
    if (turn.find("bid")) return R"("bid":)" + std::to_string(bid(position));
    if (turn.find("blind_nil")) return blind_nil(position) ? R"("blind_nil":true)" : R"("blind_nil":false)";
    if (turn.find("pass_cards")) return exchange(pass_cards(position));
    if (turn.find("return_cards")) return exchange(return_cards(position));
    throw std::runtime_error("this bot does not know the question");
}

std::string failure(std::string_view text) {
    std::cerr << "exception: " << text << '\n';
    return R"("error":{"text":)" + Json::quoted(text.substr(0, error_characters)) + "}";
}

std::string answer(const Json& turn, const Rules& rules) {
    std::string move;
    try {
        move = decide(turn, rules);
    } catch (const std::exception& error) {
        move = failure(error.what());
    } catch (...) {
        move = failure("something was thrown that is not a std::exception");
    }
    return R"({"table":)" + std::string(turn["table"].text) + "," + move + "}";
}

}  // namespace

int main() {
    // The referee keeps the real standard output, and whatever the strategy prints goes to the log.
    std::FILE* referee = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    std::ios::sync_with_stdio(false);
    std::cout << std::unitbuf;
    const auto send = [&](const std::string& message) {
        std::fprintf(referee, "%s\n", message.c_str());
        std::fflush(referee);
    };

    send(R"({"hello":{"revision":2,"max_tables":256}})");
    Rules rules{};
    for (std::string line; std::getline(std::cin, line);) {
        std::string_view rest = line;
        const Json message = Json::take(rest);
        if (const Json* welcome = message.find("welcome")) rules = read_rules((*welcome)["rules"]);
        if (const Json* request = message.find("request")) {
            std::string answers;
            for (const Json& turn : (*request)["turns"].items) {
                answers += (answers.empty() ? "" : ",") + answer(turn, rules);
            }
            const std::string id((*request)["id"].text);
            send(R"({"reply":{"request_id":)" + id + R"(,"answers":[)" + answers + "]}}");
        }
    }
}
