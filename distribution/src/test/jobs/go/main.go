// Doubles the quantity of each Avro order, with Confluent's own registry client.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/confluentinc/confluent-kafka-go/v2/schemaregistry"
	"github.com/confluentinc/confluent-kafka-go/v2/schemaregistry/serde"
	"github.com/confluentinc/confluent-kafka-go/v2/schemaregistry/serde/avrov2"
	"github.com/twmb/franz-go/pkg/kgo"
)

// Order is both the input and the output.
type Order struct {
	ID       string `avro:"id"`
	Quantity int    `avro:"quantity"`
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	output := os.Getenv("BENCH_OUTPUT_TOPIC")
	registry := must(schemaregistry.NewClient(schemaregistry.NewConfig(os.Getenv("BENCH_SCHEMA_REGISTRY_URL"))))
	decoder := must(avrov2.NewDeserializer(registry, serde.ValueSerde, avrov2.NewDeserializerConfig()))
	encoder := must(avrov2.NewSerializer(registry, serde.ValueSerde, avrov2.NewSerializerConfig()))
	client := must(kgo.NewClient(
		kgo.SeedBrokers(strings.Split(os.Getenv("BENCH_BOOTSTRAP_SERVERS"), ",")...),
		kgo.ConsumerGroup(os.Getenv("BENCH_GROUP_ID")),
		kgo.ConsumeTopics(os.Getenv("BENCH_INPUT_TOPIC")),
	))
	for {
		client.PollFetches(context.Background()).EachRecord(func(record *kgo.Record) {
			var order Order
			must(0, decoder.DeserializeInto(record.Topic, record.Value, &order))
			fmt.Println("got", order.ID, order.Quantity)
			order.Quantity *= 2
			client.Produce(context.Background(), &kgo.Record{Topic: output, Value: must(encoder.Serialize(output, &order))}, nil)
		})
	}
}
