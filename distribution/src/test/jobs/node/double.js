// Doubles the quantity of each order, in the schema that the file of its argument has.
const fs = require("node:fs");
const { Kafka, logLevel } = require("kafkajs");
const { SchemaRegistry, SchemaType } = require("@kafkajs/confluent-schema-registry");

async function main(file) {
  const env = process.env;
  const registry = new SchemaRegistry({ host: env.BENCH_SCHEMA_REGISTRY_URL });
  const type = file.endsWith(".proto") ? SchemaType.PROTOBUF : SchemaType.AVRO;
  const subject = `${env.BENCH_OUTPUT_TOPIC}-value`;
  const { id } = await registry.register({ type, schema: fs.readFileSync(file, "utf8") }, { subject });
  const kafka = new Kafka({ brokers: env.BENCH_BOOTSTRAP_SERVERS.split(","), logLevel: logLevel.ERROR });
  const producer = kafka.producer();
  const consumer = kafka.consumer({ groupId: env.BENCH_GROUP_ID });
  await Promise.all([producer.connect(), consumer.connect()]);
  await consumer.subscribe({ topic: env.BENCH_INPUT_TOPIC, fromBeginning: true });
  await consumer.run({
    eachMessage: async ({ message }) => {
      const order = await registry.decode(message.value);
      console.log(`got ${order.id} ${order.quantity}`);
      const value = await registry.encode(id, { id: order.id, quantity: 2 * order.quantity });
      await producer.send({ topic: env.BENCH_OUTPUT_TOPIC, messages: [{ value }] });
    },
  });
}

main(process.argv[2]);
