// Enrich adds its total to each order, and writes it under the same key.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/twmb/franz-go/pkg/kgo"
)

type order struct {
	OrderID    string `json:"orderId"`
	PlacedAt   int64  `json:"placedAt"`
	Customer   string `json:"customer"`
	Quantity   int64  `json:"quantity"`
	UnitCents  int64  `json:"unitCents"`
	TotalCents int64  `json:"totalCents"`
}

func enrich(payload []byte) ([]byte, error) {
	var o order
	if err := json.Unmarshal(payload, &o); err != nil {
		return nil, err
	}
	o.TotalCents = o.Quantity * o.UnitCents
	return json.Marshal(o)
}

func main() {
	running, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	client, err := kgo.NewClient(
		kgo.SeedBrokers(strings.Split(os.Getenv("BENCH_BOOTSTRAP_SERVERS"), ",")...),
		kgo.ConsumerGroup(os.Getenv("BENCH_GROUP_ID")),
		kgo.ConsumeTopics(os.Getenv("BENCH_INPUT_TOPIC")),
		kgo.DefaultProduceTopic(os.Getenv("BENCH_OUTPUT_TOPIC")),
		kgo.ProducerLinger(0),
	)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	for {
		fetches := client.PollFetches(running)
		if running.Err() != nil {
			return
		}
		fetches.EachError(func(topic string, _ int32, err error) { log.Printf("%s: %v", topic, err) })
		fetches.EachRecord(func(record *kgo.Record) {
			value, err := enrich(record.Value)
			if err != nil {
				log.Fatal(err)
			}
			client.Produce(running, &kgo.Record{Key: record.Key, Value: value}, func(_ *kgo.Record, err error) {
				if err != nil {
					log.Print(err)
				}
			})
		})
	}
}
