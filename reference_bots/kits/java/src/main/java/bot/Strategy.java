package bot;

import static bot.Position.KING;
import static bot.Position.rank;
import static bot.Position.suit;

import bot.Position.Suit;
import java.util.Comparator;
import java.util.List;
import spades.v1.Card;

/** Your bot: edit this file. Printing is safe, and an exception loses only that game. */
final class Strategy {
  /** Each spade after this many is bid as a trick. It is an option in bot.toml. */
  static final int LOW_SPADES =
      Integer.parseInt(System.getenv().getOrDefault("ARENA_OPTION_LOW_SPADES", "3"));

  /** One of {@code position.legalBids()}: 0 (nil) to 13, unless house rules allow fewer. */
  static int bid(Position position) {
    long highCards = position.hand().stream().filter(card -> rank(card) >= KING).count();
    long spades = position.hand().stream().filter(card -> suit(card) == Suit.SPADES).count();
    return position.nearestLegalBid((int) Math.max(1, highCards + Math.max(0, spades - LOW_SPADES)));
  }

  /** One of {@code legal}. Leads high, and otherwise wins as cheaply as it can. */
  static Card play(Position position, List<Card> legal) {
    List<Card> cards = weakestFirst(legal);
    if (position.view().getCurrentTrickList().isEmpty()) {
      return cards.get(cards.size() - 1);
    }
    return cards.stream().filter(position::beats).findFirst().orElse(cards.get(0));
  }

  /** Bid nil before seeing the cards? */
  static boolean blindNil(Position position) {
    return false;
  }

  /** After a blind nil: two cards for the partner, or none. */
  static List<Card> passCards(Position position) {
    List<Card> cards = weakestFirst(position.hand());
    return cards.subList(cards.size() - 2, cards.size());
  }

  /** Two cards for a partner on blind nil. */
  static List<Card> returnCards(Position position) {
    return weakestFirst(position.hand()).subList(0, 2);
  }

  private static List<Card> weakestFirst(List<Card> cards) {
    return cards.stream()
        .sorted(Comparator.comparingInt(card -> rank(card) + (suit(card) == Suit.SPADES ? 13 : 0)))
        .toList();
  }
}
