// Your bot: edit this file. Printing is safe, and a panic loses only that game.

package main

import "slices"

// Each spade after this many is bid as a trick. It is an option in bot.toml.
var lowSpades = intOption("ARENA_OPTION_LOW_SPADES", 3)

// bid returns one of p.LegalBids: 0 (nil) to 13, unless house rules allow fewer.
func bid(p Position) int {
	highCards, spades := 0, 0
	for _, card := range p.View.Hand {
		if rank(card) >= King {
			highCards++
		}
		if suit(card) == Spades {
			spades++
		}
	}
	return p.NearestLegalBid(max(1, highCards+max(0, spades-lowSpades)))
}

// play returns one of legal. It leads high, and otherwise wins as cheaply as it can.
func play(p Position, legal []Card) Card {
	cards := weakestFirst(legal)
	if len(p.View.CurrentTrick) == 0 {
		return cards[len(cards)-1]
	}
	if winner := slices.IndexFunc(cards, p.Beats); winner >= 0 {
		return cards[winner]
	}
	return cards[0]
}

// blindNil reports whether to bid nil before seeing the cards.
func blindNil(p Position) bool {
	return false
}

// passCards returns two cards for the partner after a blind nil, or none.
func passCards(p Position) []Card {
	cards := weakestFirst(p.View.Hand)
	return cards[len(cards)-2:]
}

// returnCards returns two cards for a partner on blind nil.
func returnCards(p Position) []Card {
	return weakestFirst(p.View.Hand)[:2]
}

func weakestFirst(cards []Card) []Card {
	strength := func(card Card) int {
		if suit(card) == Spades {
			return rank(card) + 13
		}
		return rank(card)
	}
	return slices.SortedStableFunc(slices.Values(cards), func(a, b Card) int { return strength(a) - strength(b) })
}
