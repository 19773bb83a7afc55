package bot;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import spades.v1.Card;
import spades.v1.FirstTrick;
import spades.v1.Rules;
import spades.v1.View;

/**
 * One seat at one turn. spades.proto describes each field of the view and the rules.
 *
 * @param seed seed any random choice with this, and your games can be repeated
 * @param legalBids the bids that may be made, where 0 is nil; empty unless a bid is due
 */
record Position(View view, Rules rules, long seed, List<Integer> legalBids) {
  enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

  static final int KING = 13;
  private static final Suit[] SUITS = Suit.values();

  /** From 2 to 14, the ace. */
  static int rank(Card card) {
    return (card.getNumber() - 1) % 13 + 2;
  }

  static Suit suit(Card card) {
    return SUITS[(card.getNumber() - 1) / 13];
  }

  List<Card> hand() {
    return view.getHandList();
  }

  /** The legal bid nearest to this many tricks. It is nil only for 0, or if no other is legal. */
  int nearestLegalBid(int tricks) {
    return Collections.min(
        legalBids, Comparator.comparingInt(bid -> bid == 0 && tricks != 0 ? 99 : Math.abs(bid - tricks)));
  }

  /** Would this card be the best of the current trick so far? */
  boolean beats(Card card) {
    return view.getCurrentTrickList().stream().allMatch(other -> power(card) > power(other));
  }

  private int power(Card card) {
    if (rules.getFirstTrick() == FirstTrick.FIRST_TRICK_LOWEST_CLUB && view.getPlayedCount() < 4) {
      return suit(card) == Suit.CLUBS ? rank(card) : 0;
    }
    if (suit(card) == Suit.SPADES) {
      return rank(card) + 13;
    }
    return suit(card) == suit(view.getCurrentTrick(0)) ? rank(card) : 0;
  }
}
