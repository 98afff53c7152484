// Puts requests to the installed npm package. Each line of input is a request, and each line of output its reply.

import { createInterface } from "node:readline";

import { open } from "crownhead";

const tables = await open({ folder: process.argv[2] });
for await (const line of createInterface({ input: process.stdin })) {
  const { path, ...request } = JSON.parse(line);
  console.log(JSON.stringify(await (await tables.fetch(path, request)).json()));
}
