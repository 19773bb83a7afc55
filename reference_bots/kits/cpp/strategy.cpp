// Your bot: edit this file. Printing is safe, and an exception loses only that game.
#include <algorithm>
#include <cstdlib>

#include "position.h"

static int int_option(const char* variable, int fallback) {
    const char* text = std::getenv(variable);
    return text ? std::atoi(text) : fallback;
}

// Each spade after this many is bid as a trick. It is an option in bot.toml.
static const int low_spades = int_option("ARENA_OPTION_LOW_SPADES", 3);

static Cards weakest_first(Cards cards) {
    const auto strength = [](Card card) { return card.rank + (card.suit == Suit::spades ? 13 : 0); };
    std::stable_sort(cards.begin(), cards.end(), [&](Card a, Card b) { return strength(a) < strength(b); });
    return cards;
}

// One of `position.legal_bids`: 0 (nil) to 13, unless house rules allow fewer.
int bid(const Position& position) {
    int high_cards = 0, spades = 0;
    for (Card card : position.view.hand) {
        high_cards += card.rank >= king;
        spades += card.suit == Suit::spades;
    }
    return position.nearest_legal_bid(std::max(1, high_cards + std::max(0, spades - low_spades)));
}

// One of `legal`. Leads high, and otherwise wins as cheaply as it can.
Card play(const Position& position, const Cards& legal) {
    const Cards cards = weakest_first(legal);
    if (position.view.current_trick.empty()) return cards.back();
    for (Card card : cards) {
        if (position.beats(card)) return card;
    }
    return cards.front();
}

// Bid nil before seeing the cards?
bool blind_nil(const Position&) {
    return false;
}

// After a blind nil: two cards for the partner, or none.
Cards pass_cards(const Position& position) {
    const Cards cards = weakest_first(position.view.hand);
    return Cards(cards.end() - 2, cards.end());
}

// Two cards for a partner on blind nil.
Cards return_cards(const Position& position) {
    const Cards cards = weakest_first(position.view.hand);
    return Cards(cards.begin(), cards.begin() + 2);
}
