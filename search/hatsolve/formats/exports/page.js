"use strict";
const game = JSON.parse(document.getElementById("game").textContent);
const deal = game.colors.map(() => 0);
const everyone = [...deal.keys()];

function rank(players) {
  return players.reduce((number, player) => number * game.colors[player] + deal[player], 0);
}

function guessOf(player) {
  return [game.tables[player][rank(game.sees[player])] ?? []].flat();
}

function colorCounts() {
  const counts = new Map();
  deal.forEach((hat) => counts.set(hat, (counts.get(hat) ?? 0) + 1));
  return counts;
}

function occurs() {
  switch (game.deals.kind ?? game.deals) {
    case "proper":
      return game.sees.every((seen, player) => seen.every((other) => deal[other] !== deal[player]));
    case "supply":
      return [...colorCounts()].every(([color, count]) => count <= game.deals.hats[color]);
    case "listed":
      return game.deals.deals.some((listed) => listed.join() === deal.join());
    default:
      return true;
  }
}

function demand() {
  switch (game.goal.kind) {
    case "at-least":
      return game.goal.correct;
    case "majority":
      return Math.max(0, Math.max(...colorCounts().values()) - game.goal.loss);
    case "table":
      return game.goal.demands[rank(everyone)];
    default:
      return game.goal.rule === "everyone" ? deal.length : 1;
  }
}

function outcome(right, wrong) {
  if (!occurs()) return "This deal does not occur in the game.";
  const ebert = game.goal.rule === "ebert";
  const won = right >= demand() && !(ebert && wrong);
  return `${won ? "Won" : "Lost"}: ${right} right, ${ebert ? `${wrong} wrong` : `${demand()} needed`}.`;
}

function turn(player) {
  deal[player] = (deal[player] + 1) % game.colors[player];
  show();
}

const seats = everyone.map((player) => {
  const row = document.createElement("tr");
  const [name, place, says, mark] = [0, 1, 2, 3].map(() => row.insertCell());
  const hat = place.appendChild(document.createElement("button"));
  name.textContent = game.player_names?.[player] ?? player;
  hat.className = "hat";
  says.className = "guess";
  hat.addEventListener("click", () => turn(player));
  document.getElementById("players").append(row);
  return { hat, says, mark };
});

for (const node of document.querySelectorAll("svg [data-player]")) {
  const player = Number(node.dataset.player);
  node.addEventListener("click", () => turn(player));
  seats[player].circle = node.firstChild;
}

function show() {
  const tally = { right: 0, wrong: 0, "": 0 };
  seats.forEach(({ hat, says, mark, circle }, player) => {
    const guess = guessOf(player);
    const shade = game.paints[deal[player]];
    hat.textContent = game.color_names[deal[player]];
    hat.style.background = shade;
    circle?.setAttribute("fill", shade);
    says.textContent = guess.map((color) => game.color_names[color]).join(" or ") || "pass";
    mark.textContent = guess.includes(deal[player]) ? "right" : guess.length ? "wrong" : "";
    tally[mark.textContent] += 1;
  });
  document.getElementById("outcome").textContent = outcome(tally.right, tally.wrong);
}

function shuffle() {
  // Where few deals occur, the tries may run out on one that does not.
  for (let tries = 0; tries < 200; tries++) {
    game.colors.forEach((colors, player) => (deal[player] = Math.floor(Math.random() * colors)));
    if (occurs()) break;
  }
  show();
}

document.getElementById("shuffle").addEventListener("click", shuffle);
document.getElementById("print").addEventListener("click", () => print());
if (occurs()) show();
else shuffle();
