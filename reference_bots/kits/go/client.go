// Talks to the referee. You need not read this.

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "bot/spades"
)

const (
	revision  = 2
	maxTables = 256
)

func main() {
	log.SetFlags(0)
	address := os.Getenv("ARENA_ADDRESS")
	if address == "" {
		log.Fatal("ARENA_ADDRESS is not set, because the arena starts a bot. Try: arena match . greedy")
	}
	if err := run(address); !errors.Is(err, io.EOF) {
		log.Fatalf("The referee at %s ended the stream with %v", address, err)
	}
}

func run(address string) error {
	connection, err := grpc.NewClient(address,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithDisableServiceConfig())
	if err != nil {
		return err
	}
	defer connection.Close()
	stream, err := pb.NewRefereeServiceClient(connection).Play(context.Background())
	if err != nil {
		return err
	}

	// A Send that fails ends the stream, and the next Recv says why.
	hello := &pb.Hello{Token: os.Getenv("ARENA_TOKEN"), Revision: revision, MaxTables: maxTables}
	_ = stream.Send(&pb.BotMessage{Kind: &pb.BotMessage_Hello{Hello: hello}})
	var rules *pb.Rules
	for {
		message, err := stream.Recv()
		if err != nil {
			return err
		}
		switch kind := message.Kind.(type) {
		case *pb.RefereeMessage_Welcome:
			rules = kind.Welcome.Rules
		case *pb.RefereeMessage_Request:
			reply := &pb.Reply{RequestId: kind.Request.Id}
			for _, turn := range kind.Request.Turns {
				reply.Answers = append(reply.Answers, answer(turn, rules))
			}
			_ = stream.Send(&pb.BotMessage{Kind: &pb.BotMessage_Reply{Reply: reply}})
		}
	}
}

func answer(turn *pb.Turn, rules *pb.Rules) (result *pb.Answer) {
	result = &pb.Answer{Table: turn.Table}
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			// Going through runes makes it valid UTF-8, without which the reply cannot be sent.
			text := string([]rune(fmt.Sprintf("panic: %.2000s", fmt.Sprint(cause))))
			result.Move = &pb.Answer_Error{Error: &pb.Error{Text: text}}
		}
	}()
	position := Position{View: turn.View, Rules: rules, Seed: turn.Seed}
	switch question := turn.Question.(type) {
	case *pb.Turn_BlindNil:
		result.Move = &pb.Answer_BlindNil{BlindNil: blindNil(position)}
	case *pb.Turn_PassCards:
		result.Move = &pb.Answer_Cards{Cards: &pb.Cards{Cards: passCards(position)}}
	case *pb.Turn_ReturnCards:
		result.Move = &pb.Answer_Cards{Cards: &pb.Cards{Cards: returnCards(position)}}
	case *pb.Turn_Bid:
		position.LegalBids = question.Bid.LegalBids
		result.Move = &pb.Answer_Bid{Bid: int32(bid(position))}
	case *pb.Turn_Play:
		result.Move = &pb.Answer_Card{Card: play(position, question.Play.Legal)}
	default:
		panic("this bot does not know the question")
	}
	return result
}
