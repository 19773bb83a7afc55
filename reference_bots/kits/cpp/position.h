// What a strategy is given, and what it provides. spades.proto describes each field.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

enum class Suit { clubs, diamonds, hearts, spades };

constexpr int king = 13;

struct Card {
    int rank;  // From 2 to 14, the ace.
    Suit suit;

    bool operator==(const Card& other) const { return rank == other.rank && suit == other.suit; }
};

using Cards = std::vector<Card>;

struct Rules {
    int target, max_hands, nil_bonus, blind_nil_bonus, bag_limit, bag_penalty, blind_nil_deficit, minimum_contract;
    bool nil_tricks_count, blind_nil, nil, ten_for_two_hundred;
    std::string bidding_order, first_trick, spades_broken_by, bidding;
    std::optional<int> losing_score;
};

struct View {
    int seat, dealer, hands_played;
    Cards hand, played, current_trick, passed, returned;
    std::vector<int> bids, played_by, tricks_won, scores, bags, earlier_bids, earlier_tricks_won;
    bool spades_broken, exchanged;
    std::optional<int> blind_nil_seat;
};

// One seat at one turn.
struct Position {
    View view;
    Rules rules;
    std::uint32_t seed;  // Seed any random choice with this, and your games can be repeated.
    std::vector<int> legal_bids;  // The bids that may be made, where 0 is nil. Empty unless a bid is due.

    // The legal bid nearest to this many tricks. It is nil only for 0, or if no other is legal.
    int nearest_legal_bid(int tricks) const {
        const auto distance = [&](int bid) { return bid == 0 && tricks != 0 ? 99 : std::abs(bid - tricks); };
        const auto nearer = [&](int a, int b) { return distance(a) < distance(b); };
        return *std::min_element(legal_bids.begin(), legal_bids.end(), nearer);
    }

    // Would this card be the best of the current trick so far?
    bool beats(Card card) const {
        const Cards& trick = view.current_trick;
        const bool clubs_only = view.played.size() < 4 && rules.first_trick == "FIRST_TRICK_LOWEST_CLUB";
        const auto power = [&](Card played) {
            if (clubs_only) return played.suit == Suit::clubs ? played.rank : 0;
            if (played.suit == Suit::spades) return played.rank + 13;
            return played.suit == trick.front().suit ? played.rank : 0;
        };
        return std::all_of(trick.begin(), trick.end(), [&](Card other) { return power(card) > power(other); });
    }
};

int bid(const Position& position);
Card play(const Position& position, const Cards& legal);
bool blind_nil(const Position& position);
Cards pass_cards(const Position& position);
Cards return_cards(const Position& position);
