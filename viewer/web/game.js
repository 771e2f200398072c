// The recorded game: its names, its map and its clock. What happened is read through `views.js`.

/** @type {Game} */
let game;

/** Has the fields of `describe` in `page_header.py`. */
class Game {
  constructor(header, clock) {
    Object.assign(this, header);
    this.seconds = clock.second;
    this.seats = range(this.players.length);
    this.crowded = this.players.length > this.colour_count;
    for (const player of this.players) {
      player.glow = blend(player.colour, this.theme.paper, 0.2); // for lines on the dark panels
      player.shade = blend(player.colour, this.theme.ink, 0.22); // for lines on the land
    }
    const levelsOf = ({ builds }) => sum(builds.map((at) => this.buildings[at].max_level));
    this.most_points = Math.max(1, largest(this.nations.map(levelsOf)));
  }

  x(tile) {
    return tile % this.map_size;
  }

  y(tile) {
    return Math.floor(tile / this.map_size);
  }

  /** The tile at (x, y), or NONE off the map. */
  tileAt(x, y) {
    const inside = (at) => Number.isInteger(at) && at >= 0 && at < this.map_size;
    return inside(x) && inside(y) ? y * this.map_size + x : NONE;
  }

  /** The game's second at a time that may lie between two steps. */
  secondAt(time) {
    const step = Math.floor(time);
    const next = this.seconds[Math.min(step + 1, this.steps)];
    return this.seconds[step] + (time - step) * (next - this.seconds[step]);
  }

  /** A seat's "colour", "glow" or "shade". */
  colour(seat, tone = "colour") {
    return seat === NONE ? this.theme.event : this.players[seat][tone];
  }

  /** What troops weigh in population: the one measure of size that fits every unit. */
  population(troops) {
    return sum(troops.map((count, unit) => count * this.units[unit].population));
  }

  hasConqueror(troops) {
    return troops.some((count, unit) => count > 0 && this.units[unit].role === "conqueror");
  }
}
