// What a strategy is given.

package main

import (
	"slices"

	pb "bot/spades"
)

type Card = pb.Card

type Suit int

const (
	Clubs Suit = iota
	Diamonds
	Hearts
	Spades
)

const King = 13

// rank runs from 2 to 14, the ace.
func rank(card Card) int { return int(card-1)%13 + 2 }

func suit(card Card) Suit { return Suit(card-1) / 13 }

// Position is one seat at one turn. spades.proto describes each field of View and Rules.
type Position struct {
	View  *pb.View
	Rules *pb.Rules
	// Seed any random choice with this, and your games can be repeated.
	Seed uint32
	// The bids that may be made, where 0 is nil. Empty unless a bid is due.
	LegalBids []uint32
}

// NearestLegalBid returns the legal bid nearest to this many tricks. It is nil only for 0, or if no other is legal.
func (p Position) NearestLegalBid(tricks int) int {
	distance := func(bid uint32) int {
		if bid == 0 && tricks != 0 {
			return 99
		}
		return max(int(bid)-tricks, tricks-int(bid))
	}
	return int(slices.MinFunc(p.LegalBids, func(a, b uint32) int { return distance(a) - distance(b) }))
}

// Beats reports whether the card would be the best of the current trick so far.
func (p Position) Beats(card Card) bool {
	trick := p.View.CurrentTrick
	clubsOnly := p.Rules.FirstTrick == pb.FirstTrick_FIRST_TRICK_LOWEST_CLUB && len(p.View.Played) < 4
	power := func(card Card) int {
		switch {
		case clubsOnly && suit(card) != Clubs:
			return 0
		case suit(card) == Spades:
			return rank(card) + 13
		case clubsOnly || suit(card) == suit(trick[0]):
			return rank(card)
		}
		return 0
	}
	return !slices.ContainsFunc(trick, func(other Card) bool { return power(other) >= power(card) })
}
