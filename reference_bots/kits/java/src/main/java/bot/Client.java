package bot;

import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioDomainSocketChannel;
import java.net.UnixDomainSocketAddress;
import spades.v1.Answer;
import spades.v1.BotMessage;
import spades.v1.Cards;
import spades.v1.Hello;
import spades.v1.RefereeMessage;
import spades.v1.RefereeServiceGrpc;
import spades.v1.Reply;
import spades.v1.Rules;
import spades.v1.Turn;

/** Talks to the referee. You need not read this. */
public final class Client {
  private static final int REVISION = 2;
  private static final int MAX_TABLES = 256;
  private static final String UNIX = "unix:";

  public static void main(String[] arguments) {
    String address = System.getenv("ARENA_ADDRESS");
    if (address == null) {
      System.err.println("ARENA_ADDRESS is not set, because the arena starts a bot. Try: arena match . greedy");
      System.exit(1);
    }
    // gRPC's threads would keep the process alive, so every way out ends in exit().
    try {
      run(connect(address));
      System.exit(0);
    } catch (StatusException error) {
      System.err.println("The referee at " + address + " ended the stream with " + error.getMessage());
    } catch (Throwable error) {
      error.printStackTrace();
    }
    System.exit(1);
  }

  private static ManagedChannel connect(String address) {
    if (!address.startsWith(UNIX)) {
      return NettyChannelBuilder.forTarget("dns:///" + address).proxyDetector(target -> null).usePlaintext().build();
    }
    // The JDK's Unix sockets, since gRPC's own work only on Linux.
    return NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(address.substring(UNIX.length())))
        .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
        .eventLoopGroup(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
        .withOption(ChannelOption.SO_KEEPALIVE, null)
        .overrideAuthority("localhost")
        .usePlaintext()
        .build();
  }

  private static void run(ManagedChannel channel) throws InterruptedException, StatusException {
    var stream = RefereeServiceGrpc.newBlockingV2Stub(channel).play();
    String token = System.getenv().getOrDefault("ARENA_TOKEN", "");
    var hello = Hello.newBuilder().setToken(token).setRevision(REVISION).setMaxTables(MAX_TABLES);
    stream.write(BotMessage.newBuilder().setHello(hello).build());

    Rules rules = Rules.getDefaultInstance();
    for (RefereeMessage message = stream.read(); message != null; message = stream.read()) {
      if (message.hasWelcome()) {
        rules = message.getWelcome().getRules();
      } else if (message.hasRequest()) {
        var reply = Reply.newBuilder().setRequestId(message.getRequest().getId());
        for (Turn turn : message.getRequest().getTurnsList()) {
          reply.addAnswers(answer(turn, rules));
        }
        stream.write(BotMessage.newBuilder().setReply(reply).build());
      }
    }
  }

  private static Answer.Builder answer(Turn turn, Rules rules) {
    var answer = Answer.newBuilder().setTable(turn.getTable());
    long seed = Integer.toUnsignedLong(turn.getSeed());
    var position = new Position(turn.getView(), rules, seed, turn.getBid().getLegalBidsList());
    try {
      return switch (turn.getQuestionCase()) {
        case BLIND_NIL -> answer.setBlindNil(Strategy.blindNil(position));
        case PASS_CARDS -> answer.setCards(Cards.newBuilder().addAllCards(Strategy.passCards(position)));
        case RETURN_CARDS -> answer.setCards(Cards.newBuilder().addAllCards(Strategy.returnCards(position)));
        case BID -> answer.setBid(Strategy.bid(position));
        case PLAY -> answer.setCard(Strategy.play(position, turn.getPlay().getLegalList()));
        default -> throw new UnsupportedOperationException("this bot does not know the question");
      };
    } catch (Exception | AssertionError | StackOverflowError error) {
      error.printStackTrace();
      return answer.setError(spades.v1.Error.newBuilder().setText("%.2000s".formatted(error)));
    }
  }
}
