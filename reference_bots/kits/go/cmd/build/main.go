// Command build generates the package spades from spades.proto, and then builds the bot.
// protocompile stands in for protoc, so there is nothing else to install.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"
)

const source = "spades.proto"

func main() {
	log.SetFlags(0)
	compiler := protocompile.Compiler{
		Resolver:       &protocompile.SourceResolver{},
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), source)
	check(err)
	request, err := proto.Marshal(&pluginpb.CodeGeneratorRequest{
		FileToGenerate: []string{source},
		Parameter:      proto.String("paths=source_relative,M" + source + "=bot/spades;spades"),
		ProtoFile:      []*descriptorpb.FileDescriptorProto{protodesc.ToFileDescriptorProto(files[0])},
	})
	check(err)

	check(os.MkdirAll("spades", 0o777))
	for _, plugin := range []string{"protoc-gen-go", "protoc-gen-go-grpc"} {
		var response pluginpb.CodeGeneratorResponse
		check(proto.Unmarshal(goCommand(request, "tool", plugin), &response))
		if response.Error != nil {
			log.Fatal(response.GetError())
		}
		for _, file := range response.File {
			check(os.WriteFile(filepath.Join("spades", file.GetName()), []byte(file.GetContent()), 0o666))
		}
	}
	goCommand(nil, "build", "-o", "bin/", ".")
}

func goCommand(input []byte, arguments ...string) []byte {
	command := exec.Command("go", arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	check(err)
	return output
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
