// The recorded game: its names, its map and its clock. What happened is read through `views.js`.

/** @type {Game} */
let game;

/** Has the fields of `describe` in `page/header.py`. */
class Game {
  constructor(header, clock) {
    Object.assign(this, header);
    this.seconds = clock.second;
    this.unit_names = this.units.map((unit) => unit.name);
    this.paths = mapValues(this.shapes, (data) => new Path2D(data));
    this.seats = range(this.players.length);
    this.teams = Map.groupBy(this.seats, (seat) => this.players[seat].team);
    this.has_teams = this.teams.size < this.seats.length;
    this.forfeiters = this.seats.filter((seat) => this.players[seat].forfeit !== null);
    this.has_fog = this.sight !== null || this.terrains.length > 0;
    // In tiles. Odd rows of hexes stick out to the east.
    this.width = this.map_size + this.hexagonal / 2;
    this.height = this.map_size * this.row_height;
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

  /** The middle of a tile, in tiles from the map's corner. */
  middle(tile) {
    const y = this.y(tile);
    return [this.x(tile) + 0.5 + (this.hexagonal * (y % 2)) / 2, (y + 0.5) * this.row_height];
  }

  /** The tile that holds a point of the map, or NONE. */
  tileUnder(x, y) {
    const above = Math.floor(y / this.row_height - 0.5);
    const [nearest] = [above, above + 1]
      .map((row) => {
        const across = x - (this.hexagonal * (row & 1)) / 2;
        const gap = Math.hypot((across % 1) - 0.5, y - (row + 0.5) * this.row_height);
        return { tile: this.tileAt(Math.floor(across), row), gap };
      })
      .sort((a, b) => a.gap - b.gap);
    return nearest.tile;
  }

  /** The tiles in a box that holds all those within `reach` of one. */
  around(tile, reach) {
    const lines = Math.ceil(reach / this.row_height + this.hexagonal / 2);
    const span = (at) => range(Math.min(this.map_size, at + lines + 1), Math.max(0, at - lines));
    return span(this.y(tile)).flatMap((y) => span(this.x(tile)).map((x) => this.tileAt(x, y)));
  }

  /** Whether a tile is near enough to be seen from another, terrain apart. */
  inRange(lookout, tile) {
    const q = (at) => this.x(at) - this.hexagonal * (this.y(at) >> 1);
    const [across, down] = [q(lookout) - q(tile), this.y(lookout) - this.y(tile)];
    const square = across * across + down * down + this.hexagonal * across * down;
    return this.sight === null || square <= this.sight * this.sight;
  }

  /** The seats of a seat's team. */
  teamOf(seat) {
    return this.teams.get(this.players[seat].team);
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
