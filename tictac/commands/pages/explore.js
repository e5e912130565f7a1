// The address holds the state, as in #x=a1&o=b2&player=O&goal=x_wins&show=counts. It ends in a letter
// or a digit, so that a chat cuts nothing off. A position may also be written out: #X../.O./...
const choices = {player: ["X", "O"], goal: data.goals.map(goal => goal.key), show: ["claim", "counts"]};
const usual = {player: 1, goal: 0, show: 0};
let options, past, error;
const fill = (phrase, values) => phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const holds = position => facts(position).more[0][options.player * data.goals.length + options.goal] === "1";

const show = mount(document.getElementById("game"), ({id, value}) => {
  const before = past.at(-1);
  if (id === "cell" && !isOpen(past.at(-1), names.indexOf(value))) return;
  if (id === "cell") past.push(put(past.at(-1), names.indexOf(value)));
  else if (id === "undo") past.length > 1 && past.pop();
  else if (id === "empty") past.at(-1) === EMPTY || past.push(EMPTY);
  else options[id] = value;
  error = "";
  if (past.at(-1) !== before || id in usual) writeAddress(past.at(-1) !== before);
  draw();
});

// Each position shown is an entry in the browser's history, with the claim that it last had.
function writeAddress(moved) {
  const held = mark => names.filter((_, i) => past.at(-1)[i] === mark).join("");
  const marks = ["X", "O"].filter(held).map(mark => `${mark.toLowerCase()}=${held(mark)}`);
  const changed = Object.keys(usual).filter(key => options[key] !== usual[key]);
  const parts = [...marks, ...changed.map(key => `${key}=${choices[key][options[key]]}`)];
  remember({past, options}, `#${parts.join("&") || "start"}`, moved ? "pushState" : "replaceState");
}

function readAddress() {
  let position = EMPTY;
  const faults = [];
  options = {...usual};
  for (const [key, value] of new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"))) {
    const index = Object.hasOwn(choices, key) ? choices[key].indexOf(value) : -1;
    const written = key.toUpperCase().replaceAll("…", "...").replace(/^(.{3})\/(.{3})\/(.{0,3})$/, (_, a, b, c) => a + b + c.padEnd(3, "."));
    if (index >= 0) options[key] = index;
    else if (/^[xo]$/.test(key) && /^([a-c][1-3])*$/.test(value)) {
      position = names.map((name, i) => !value.includes(name) ? position[i] : position[i] === "." ? key.toUpperCase() : "?").join("");
    } else if (Object.hasOwn(data.positions, written.replaceAll("/", ""))) position = written.replaceAll("/", "");
    else if (key !== "start") faults.push(`The address has "${key}${value && `=${value}`}", which is no position of a game and no option. It was left out.`);
  }
  if (!Object.hasOwn(data.positions, position)) {
    faults.push("The cells in the address make no position of a game, so this is the empty board.");
    position = EMPTY;
  }
  error = faults.join(" ");
  ({past = [position], options = options} = recall() ?? {});
  draw();
}

function note(position) {
  const value = holds(position), [x, draws, o] = facts(position).more.slice(1).map(n => Number(n).toLocaleString("en"));
  if (!options.show) return {value, note: `${value}`, detail: `${value}`};
  return {value, note: `X ${x}\n= ${draws}\nO ${o}`, detail: `${data.results.X} ${x}, draws ${draws}, ${data.results.O} ${o}; the claim is ${value}`};
}

function draw() {
  const position = past.at(-1), before = past.at(-2) ?? position, {turn, result} = facts(position);
  const board = cells(position, names.findIndex((_, i) => before[i] === "." && position[i] !== "."), note);
  const player = choices.player[options.player], goal = data.goals[options.goal].words, open = board.cells.filter(c => c.open);
  const lead = `${holds(position) ? "True" : "False"}: ${fill(holds(position) ? data.can : data.cannot, {player: data.players[player], goal})}.`;
  const node = fill(data.nodes[result ? "over" : turn === player ? "OR" : "AND"], {
    mover: data.players[turn], true: open.filter(cell => cell.value).length, n: open.length, result: data.results[result],
  });
  const modes = Object.entries(data.modes);
  show({
    ...board,
    rows: [[
      control("menu", "player", "Can", options.player, choices.player.map(introduced)),
      control("menu", "goal", "force", options.goal, data.goals.map(goal => goal.words)),
      control("menu", "show", "Show", options.show, modes.map(([name]) => name)),
    ], [
      control("button", "undo", "Undo", past.length > 1),
      control("button", "empty", "Empty board"),
    ]],
    words: [
      control("text", "error", "", error),
      control("text", "status", lead, node),
      control("text", "key", "", modes[options.show][1] + (options.show ? ` ${data.green}` : "")),
    ],
  });
}

addEventListener("popstate", readAddress);
readAddress();
