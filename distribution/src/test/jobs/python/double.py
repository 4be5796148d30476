"""Doubles the quantity of each Protobuf order. Its message class comes from the registry, in place of protoc."""

import base64
import os
from typing import Any

from confluent_kafka import Consumer, Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.protobuf import (
    ProtobufDeserializer,
    ProtobufSerializer,
)
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pool, message_factory


def main() -> None:
    inputs = SerializationContext(os.environ["BENCH_INPUT_TOPIC"], MessageField.VALUE)
    outputs = SerializationContext(os.environ["BENCH_OUTPUT_TOPIC"], MessageField.VALUE)
    registry = SchemaRegistryClient({"url": os.environ["BENCH_SCHEMA_REGISTRY_URL"]})
    schema = registry.get_latest_version(inputs.topic + "-value", fmt="serialized").schema
    file = descriptor_pool.DescriptorPool().AddSerializedFile(base64.b64decode(schema.schema_str))
    order_class = message_factory.GetMessageClass(file.message_types_by_name["Order"])
    decode = ProtobufDeserializer(order_class, {}, registry)
    encode = ProtobufSerializer(order_class, registry)
    kafka = {"bootstrap.servers": os.environ["BENCH_BOOTSTRAP_SERVERS"]}
    consumer = Consumer({**kafka, "group.id": os.environ["BENCH_GROUP_ID"], "auto.offset.reset": "earliest"})
    producer = Producer(kafka)
    consumer.subscribe([inputs.topic])
    while True:
        record = consumer.poll(0.5)
        if record is not None:
            order: Any = decode(record.value(), inputs)
            print("got", order.id, order.quantity, flush=True)
            order.quantity *= 2
            producer.produce(outputs.topic, encode(order, outputs))
            producer.poll(0)


if __name__ == "__main__":
    main()
