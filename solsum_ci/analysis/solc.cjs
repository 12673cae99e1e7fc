// Usage: node solc.cjs SOLJSON < standard JSON input > standard JSON output
// The npm package's own command cuts piped output short, and loads its dependencies.
const fs = require("fs");

const soljson = require(process.argv[2]);
const input = fs.readFileSync(0, "utf8");
const name = soljson._solidity_compile ? "solidity_compile" : "compileStandard";
// cwrap's strings go on the stack, which a large project overflows.
const size = soljson.lengthBytesUTF8(input) + 1;
const address = soljson._solidity_alloc ? soljson._solidity_alloc(size) : soljson._malloc(size);
soljson.stringToUTF8(input, address, size);
const compile = soljson.cwrap(name, "string", ["number", "number", "number"]);
process.stdout.write(compile(address, 0, 0), () => process.exit(0));
